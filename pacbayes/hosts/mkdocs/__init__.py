"""Embeds in a MkDocs site."""
