"""Tune multi-objective optimisers, study their surrogates, and defend the results.

Each command of the `paretune` program is a function here, with the same keys as arguments.
"""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so that workers and --help start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
