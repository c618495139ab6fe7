"""Benchmarks, run as `python -m benchmarks.NAME`.

This file keeps the package from being shadowed by the one of the same name that pysbd installs.
"""
