"""A visit as a Panel component: a whole page, or a piece of a notebook or of another app."""
