"""The installed package as a whole. --help imports this, so it imports nothing slow."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parents[1] / "conf"
COMMANDS = (
    *("solve", "front", "rank", "tune", "set-size", "extract"),
    *("features", "landscape", "analyse", "predict"),
    *("audit", "store", "ui"),
)


def choices(group: str) -> list[str]:
    """The names of the configs in conf/<group>."""
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


@cache
def package_digest() -> str:
    """A digest of all our source, which tells apart two installs with one version number."""
    sources = sorted(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:16]
