"""The tour: slides that ask for a prediction, and then change the experiment."""
