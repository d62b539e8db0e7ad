"""A job's `out` folder. Files are written to a draft inside it, so a stopped job spoils no earlier result."""

import json
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from paretune.core.digests import digest, file_digest
from paretune.core.errors import InputError
from paretune.installation.package import COMMANDS, GROUPS, choices, conf
from paretune.io.mappings import read_mapping, write_yaml
from paretune.io.paths import files_in

DIGESTS, SUMMARY = "digests.json", "summary.json"
# These say how the work is done, not which job it is.
_MAY_DIFFER = {"out", "workers", "executor", "reuse", "dry_run", "time_limit", "trust"}


def digests_of(folder: Path) -> dict[str, str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / DIGESTS)
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}


def is_stopped(folder: Path) -> bool:
    """Whether it holds what a stopped job had so far."""
    return (folder / SUMMARY).is_file() and bool(read_mapping(folder / SUMMARY).get("stopped"))


def new_folder(command: str) -> Path:
    return Path("outputs", f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{command}_{uuid.uuid4().hex[:6]}")


def _given(value: Any) -> Any:
    """Settings without their empty ones, which a later release may have more of."""
    if not isinstance(value, dict):
        return value
    return {key: given for key, item in value.items() if (given := _given(item)) not in (None, {}, [])}


def _with_defaults(config: dict[str, Any]) -> dict[str, Any]:
    """A job of an earlier release lacks the keys that came later."""
    command = str(config.get("command", "")).replace("_", "-")
    filled = (conf("", command.replace("-", "_")) if command in COMMANDS else {}) | config
    for group in GROUPS:
        if isinstance(own := filled.get(group), dict) and own.get("kind") in choices(group):
            filled[group] = conf(group, own["kind"]) | own
    return filled


def job_identity(config: dict[str, Any]) -> str:
    """The same for every attempt at one job."""
    return digest(
        str(Path.cwd()), {key: config[key] for key in config.keys() - _MAY_DIFFER - {"name", "tags"}}
    )


def _check_is_ours(out: Path, config: dict[str, Any]) -> None:
    if not (out / "config.yaml").is_file():
        if any(not path.name.startswith(".") for path in out.iterdir()):
            raise InputError(f"out={out} holds other files. Name a new or empty folder.")
        return
    config, earlier = (_given(_with_defaults(one)) for one in (config, read_mapping(out / "config.yaml")))
    for key in sorted((config.keys() | earlier.keys()) - _MAY_DIFFER):
        if config.get(key) != earlier.get(key):
            raise InputError(
                f"out={out} holds the results of another job, whose '{key}' differs. Name another folder."
            )


class OutFolder:
    def __init__(self, out: Path, config: dict[str, Any]) -> None:
        self.path, self.draft = out.resolve(), out.resolve() / ".draft"
        self._lock = FileLock(self.path / ".lock", thread_local=False)
        try:
            out.mkdir(parents=True, exist_ok=True)
            _check_is_ours(out, config)
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(f"Another job is writing to out={out}. Name another folder.") from None
        except OSError as error:
            raise InputError(f"out={out} must be a folder that can be written ({error.strerror}).") from None
        shutil.rmtree(self.draft, ignore_errors=True)
        self.draft.mkdir()
        write_yaml(config, self.draft / "config.yaml")
        if not (out / "config.yaml").exists():
            shutil.copy(self.draft / "config.yaml", self.draft / ".config")
            (self.draft / ".config").replace(out / "config.yaml")

    def publish(self, *, complete: bool) -> bool:
        """Move the draft into place, unless it gives way to earlier results. Returns whether it was moved.

        A stopped job's results give way to complete ones, and a draft without results to both.
        """
        earlier = self.path / DIGESTS
        if is_moved := complete or not earlier.exists() or (is_stopped(self.draft) and is_stopped(self.path)):
            ours = {*(json.loads(earlier.read_bytes()) if earlier.exists() else ()), "failures.csv"}
            for file in files_in(self.path, "**/*"):
                if file.relative_to(self.path).as_posix() in ours - {"config.yaml"}:
                    file.unlink()
            for file in [path for path in self.draft.rglob("*") if path.is_file()]:
                target = self.path / file.relative_to(self.draft)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
        self.release()
        return is_moved

    def release(self) -> None:
        shutil.rmtree(self.draft, ignore_errors=True)
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
