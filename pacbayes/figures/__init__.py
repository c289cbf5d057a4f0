"""Bokeh figures, built once; the marks that update them; and the HTML, CSS and JavaScript around them."""
