"""The mathematics of the bounds, on NumPy and SciPy only. Start with `certificate.py`."""
