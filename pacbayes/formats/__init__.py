"""Presets, tours, tables and saved certificates, to checked values and back."""
