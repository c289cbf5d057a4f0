"""`pacbayes serve`: the page, on a port."""
