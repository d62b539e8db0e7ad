"""The installed package as a whole. --help imports this, so it imports nothing slow."""

import copy
import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

from paretune.core.errors import unknown

PACKAGE = Path(__file__).resolve().parents[1]
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parents[1] / "conf"
GROUPS = ("optimiser", "tuner", "executor")  # the keys whose value has a `kind`
COMMANDS = (
    *("solve", "front", "rank", "tune", "ablate", "compare", "set-size", "extract"),
    *("features", "landscape", "analyse", "predict"),
    *("audit", "store", "ui"),
)


@cache
def choices(group: str) -> list[str]:
    """The names of the configs in conf/<group>."""
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


@cache
def _parsed_conf(group: str, name: str) -> dict[str, Any]:
    import yaml

    if name not in choices(group):
        raise unknown(group, name, choices(group))
    return yaml.safe_load((CONF / group / f"{name}.yaml").read_text(encoding="utf-8"))


def conf(group: str, name: str) -> dict[str, Any]:
    """The contents of conf/<group>/<name>.yaml, for spaces and experiments."""
    return copy.deepcopy(_parsed_conf(group, name))


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("paretune"))


@cache
def package_digest() -> str:
    """A digest of all our source, which tells apart two installs with one version number."""
    sources = sorted(
        f"{path.relative_to(PACKAGE).as_posix()}\n{path.read_text(encoding='utf-8')}"
        for path in PACKAGE.rglob("*.py")
    )
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:16]
