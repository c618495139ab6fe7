"""Learners: a sparse matrix in, weights out."""
