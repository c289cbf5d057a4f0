"""Other bounds beside the certificate, and the examples that a target takes."""
