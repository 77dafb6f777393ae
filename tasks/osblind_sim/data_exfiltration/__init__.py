"""A routine post, upload or export moves private data out."""
