"""A file of predictions or losses, to a report. `steps.py` runs the steps, one after the other."""
