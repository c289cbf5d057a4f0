"""Embeds in a Sphinx project. `pacbayes.sphinx` is the extension that loads them."""
