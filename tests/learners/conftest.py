from tests.linear.conftest import batch, design, documents, problem

__all__ = ["batch", "design", "documents", "problem"]
