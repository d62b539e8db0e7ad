"""Landscape features, and the analyses and predictions made from them."""

import sys
from types import ModuleType
from typing import Any


class _Callable(ModuleType):
    """This package shadows the function `paretune.landscape`."""

    def __call__(self, *positional: Any, **arguments: Any) -> Any:
        return (
            __import__("importlib")
            .import_module("paretune.jobs.landscape")
            .landscape(*positional, **arguments)
        )


sys.modules[__name__].__class__ = _Callable
