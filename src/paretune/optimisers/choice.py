"""From what users write in `optimiser` and `players` to Optimisers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError, check_format
from paretune.external import user_code
from paretune.installation.package import choices
from paretune.io.mappings import read_mapping
from paretune.io.paths import expanded, is_run_id
from paretune.optimisers.external import with_parameters
from paretune.optimisers.optimiser import Optimiser

FORMAT_VERSION = 2  # of best.yaml
Fetch = Callable[[Any, str], Path]


def read_saved(path: Path) -> dict[str, Any]:
    content = read_mapping(path)
    check_format(path, content.get("format", FORMAT_VERSION), FORMAT_VERSION)
    return read_mapping(path, yaml_1_1=True) if content.get("format") == 1 else content


def _saved_settings(path: Path) -> dict[str, Any]:
    settings = read_saved(path).get("optimiser")
    if not isinstance(settings, dict):
        raise InputError(
            f"{path} needs 'optimiser:' with its settings below, as in a tuning job's best.yaml."
        )
    return {"kind": "moead"} | settings


def is_saved(given: Any) -> bool:
    """Whether this names a best.yaml, or the folder or run id of the job that wrote one."""
    if not isinstance(given, str | Path) or given in choices("optimiser") or str(given).endswith(".py"):
        return False
    return expanded(given).exists() or str(given).endswith((".yaml", ".yml")) or is_run_id(given)


def optimiser_settings(given: Any, fetch: Fetch) -> dict[str, Any]:
    if isinstance(given, Mapping):
        changes = dict(given)
        return optimiser_settings(changes.pop("kind", "moead"), fetch) | changes
    if is_saved(given):
        return _saved_settings(fetch(given, "best.yaml"))
    if Optimiser.covers(given):
        return {"kind": given}
    if callable(given) or ":" in str(given) or str(given).endswith(".py"):
        from_pymoo = any(
            cls.__module__.startswith("pymoo.") for cls in getattr(user_code.load(given), "__mro__", ())
        )
        return (
            {"kind": "pymoo", "algorithm": given} if from_pymoo else {"kind": "function", "function": given}
        )
    return {"kind": given}


def create_optimiser(given: Any, fetch: Fetch) -> Optimiser:
    """From a name, a function, a pymoo class, a saved winner, or a mapping with such a `kind`."""
    return Optimiser.create(optimiser_settings(given, fetch))


def saved_default(path: Path) -> dict[str, Any]:
    """The settings of the default that a saved winner was tuned against."""
    changes = read_saved(path).get("default")
    settings = _saved_settings(path)
    return with_parameters(settings, changes) if isinstance(changes, dict) else {"kind": settings["kind"]}
