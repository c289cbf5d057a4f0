"""Watch a classifier learn from points in the plane, and earn its certificate."""
