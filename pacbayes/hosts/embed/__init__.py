"""An embed: the figure, or a recorded view of the app, in a docs page or a notebook."""
