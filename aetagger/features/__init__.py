"""The built-in feature groups, one to a file."""
