"""Counts and signals over tagged reports."""
