"""Scores, folds, ablation, agreement and error analysis."""
