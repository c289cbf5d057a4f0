"""Small experiments on why the certificate holds, and on where it stops."""
