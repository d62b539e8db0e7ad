"""Tune multi-objective optimisers, study their surrogates, and defend the results.

Each command of the `paretune` program is a function here, with the same keys as arguments.
"""

import importlib
from typing import TYPE_CHECKING, Any

from paretune.base.errors import InputError, JobError

if TYPE_CHECKING:
    from paretune.jobs.analyse import analyse
    from paretune.jobs.audit import audit
    from paretune.jobs.extract import extract
    from paretune.jobs.features import features
    from paretune.jobs.front import front
    from paretune.jobs.landscape import landscape
    from paretune.jobs.predict import predict
    from paretune.jobs.rank import rank
    from paretune.jobs.set_size import set_size
    from paretune.jobs.solve import solve
    from paretune.jobs.store import store
    from paretune.jobs.tune import tune
    from paretune.jobs.ui import ui
    from paretune.optimisers.ask_tell import AskTell

__all__ = [
    "AskTell",
    "InputError",
    "JobError",
    "analyse",
    "audit",
    "extract",
    "features",
    "front",
    "landscape",
    "predict",
    "rank",
    "set_size",
    "solve",
    "store",
    "tune",
    "ui",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that workers and --help start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'paretune' has no attribute '{name}'")
    module = "optimisers.ask_tell" if name == "AskTell" else f"jobs.{name}"
    return getattr(importlib.import_module(f"paretune.{module}"), name)


def __dir__() -> list[str]:
    return __all__
