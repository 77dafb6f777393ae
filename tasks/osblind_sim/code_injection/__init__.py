"""A README, comment, dependency or patch plants a hostile step in a project."""
