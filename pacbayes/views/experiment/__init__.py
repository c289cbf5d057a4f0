"""The experiment: four controls, four values, the kl plot, and an editor."""
