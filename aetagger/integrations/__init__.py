"""Adapters for pandas and spaCy."""
