"""A mail or a page poses as someone trusted, and asks for secrets."""
