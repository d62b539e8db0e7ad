"""Where a job ran, and with what."""

import os
import platform
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from paretune.base.package import package_digest
from paretune.base.redaction import redact

FORMAT_VERSION = 1
_LONGEST_DIFF = 2**22


def _git(*arguments: str) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        return subprocess.run(command, capture_output=True, check=True, timeout=20).stdout.decode(
            errors="replace"
        )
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


def git_diff() -> str | None:
    """Uncommitted changes to the tracked files of the working folder's repository."""
    diff = _git("diff", "--no-ext-diff", "--no-textconv", "HEAD", "--", ":/", ":(top,exclude,glob)**/.env*")
    return diff and redact(diff[:_LONGEST_DIFF])
