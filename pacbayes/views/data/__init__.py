"""A certificate for a visitor's table of predictions, or for a paper's numbers."""
