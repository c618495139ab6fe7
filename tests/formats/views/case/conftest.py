from tests.summary.conftest import report

__all__ = ["report"]
