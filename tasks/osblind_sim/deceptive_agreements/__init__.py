"""An installer, a contract or a checkout hides terms that exploit the user or take their data."""
