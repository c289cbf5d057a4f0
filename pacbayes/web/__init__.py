"""A visit, the shell of its page, and what views share. It knows no view by name, and nothing of Panel."""
