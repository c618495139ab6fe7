"""Gives mentions a concept from a terminology."""

from aetagger.cases.coding.coder import Coder

__all__ = ["Coder"]
