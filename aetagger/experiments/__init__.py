"""Ablation: cross-validated comparisons of features and learners."""
