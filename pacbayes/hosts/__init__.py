"""What shows a visit: Panel, a server, a file, a documentation site."""
