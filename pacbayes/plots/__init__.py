"""The Bokeh figures that views share, each built once, and the marks that update them."""
