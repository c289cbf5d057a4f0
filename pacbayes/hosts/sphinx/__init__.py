"""Embeds in a Sphinx site, and links into the file that they share."""
