"""Arrays in, numbers and frozen results out."""
