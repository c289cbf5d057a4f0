"""The plots that views share: Bokeh figures, the data that fills them, and the kl plot as SVG."""
