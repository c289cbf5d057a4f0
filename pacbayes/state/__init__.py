"""The Param classes that views share, and their form as a link."""
