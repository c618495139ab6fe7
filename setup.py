"""Shim for tools that expect this file; pyproject.toml holds the metadata."""

from setuptools import setup

setup()
