"""The `<pac-bayes>` figure."""
