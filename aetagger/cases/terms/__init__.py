"""Gives whole reports the terms that a coder learned from coded reports."""
