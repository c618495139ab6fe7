"""Scores, intervals, folds, overlap and error analysis."""
