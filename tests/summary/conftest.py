from tests.cases.conftest import analyse, analyse_all

__all__ = ["analyse", "analyse_all"]
