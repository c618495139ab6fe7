"""Find medications, doses, adverse events, tests and times in safety narratives."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so the command never waits for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
