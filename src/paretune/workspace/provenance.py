"""Where a job ran, and with what."""

import os
import platform
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from paretune.installation.package import package_digest
from paretune.io.secrets import redact

FORMAT_VERSION = 2
_LONGEST_DIFF = 2**22


def _git(*arguments: str | Path, given: str = "") -> str | None:
    """What git prints, or None if it fails. Status 1 only says that nothing matched."""
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *map(str, arguments)]
        done = subprocess.run(command, input=os.fsencode(given), capture_output=True, timeout=20)
        return done.stdout.decode(errors="replace") if done.returncode in (0, 1) else None
    return None


@cache
def _packages() -> dict[str, str]:
    # The folders' names say it all, and reading each one's metadata would take a large part of a second.
    folders = (folder for place in sys.path[::-1] for folder in Path(place).glob("*.dist-info"))
    found = dict(folder.name.removesuffix(".dist-info").partition("-")[::2] for folder in folders)
    return dict(sorted((found | {"paretune": metadata.version("paretune")}).items()))


def _processor() -> str:
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or platform.machine()


def environment() -> dict[str, Any]:
    """What an audit compares. No environment variable is among it."""
    commit = _git("rev-parse", "HEAD")
    return {
        "python": platform.python_version(),
        "platform": platform.platform(),
        "cpu": _processor(),
        "cores": os.cpu_count(),
        "paretune_source": package_digest(),
        "git_commit": commit and commit.strip(),
        "packages": _packages(),
    }


def _by_repository(paths: Iterable[Path]) -> dict[Path, list[Path]]:
    @cache
    def root_of(folder: Path) -> Path | None:
        return (
            folder
            if (folder / ".git").exists()
            else None
            if folder == folder.parent
            else root_of(folder.parent)
        )

    found = defaultdict(list)
    for path in paths:
        if root := root_of(path.parent):
            found[root].append(path)
    return found


def git_ignored(paths: Iterable[Path]) -> set[Path]:
    """Those of the absolute paths that git ignores, or cannot be asked about."""
    ignored: set[Path] = set()
    for root, own in _by_repository(paths).items():
        said = _git("-C", root, "check-ignore", "-z", "--stdin", given="\0".join(map(str, own)))
        ignored.update(own if said is None else map(Path, filter(None, said.split("\0"))))
    return ignored


def git_diff(files: Iterable[Path]) -> str:
    """Uncommitted changes to these files, and to no others."""
    diffs = []
    for root, own in _by_repository(files).items():
        diff: list[str | Path] = ["-C", root, "--literal-pathspecs", "diff", "--no-ext-diff", "--no-textconv"]
        changed = {root / name for name in (_git(*diff, "--name-only", "-z", "HEAD") or "").split("\0")}
        diffs += [_git(*diff, "HEAD", "--", file) or "" for file in sorted(changed.intersection(own))]
    return redact("".join(diffs)[:_LONGEST_DIFF])
