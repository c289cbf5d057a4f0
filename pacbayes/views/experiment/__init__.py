"""The first screen: the bars, the kl plot and the four values, with more controls in a fold."""
