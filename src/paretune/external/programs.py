"""Running a user's program without a shell, and reading the numbers that it prints."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError, RunError
from paretune.external import user_code
from paretune.external.child import end_process_tree
from paretune.external.modules import own_modules, script_imports
from paretune.io.paths import expanded
from paretune.io.rows import printed_rows
from paretune.io.secrets import from_environment

MAX_OUTPUT_BYTES = 2**26
_ERROR_TAIL_BYTES = 4000
_SECONDS_BETWEEN_LOOKS = 0.02
_SCRIPTS = {".py", ".sh", ".r", ".jl", ".m", ".js", ".pl", ".rb", ".lua", ".jar", ".dll", ".ps1", ".bat"}
_PLACEHOLDER = re.compile(r"\{(\w[\w.]*)\}")


def split(command: str, key: str) -> list[str]:
    try:
        arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"{key} cannot be split into arguments: {error}.") from None
    return [str(expanded(word)) if word.startswith("~/") else word for word in arguments]


class Program(NamedTuple):
    """A command line, and the files that we can see it to depend on."""

    arguments: list[str]
    executable: Path
    scripts: list[Path]  # the code that it names, with what Python code among that imports
    other_files: list[Path]  # which it may read or write

    @classmethod
    def of(cls, command: str, key: str) -> "Program":
        """`key` is the setting that the command came from."""
        user_code.require_consent(f"run '{command}'")
        arguments = split(command, key)
        if not arguments or not (executable := shutil.which(arguments[0])):
            raise InputError(f"{key}='{command}' does not start with a program that can be found and run.")
        from_environment(command)
        words = dict.fromkeys(part for word in arguments for part in (word, word.partition("=")[2]))
        named = [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113 (any text is a valid argument)
        scripts = [file for file in named if file.suffix.lower() in _SCRIPTS or os.access(file, os.X_OK)]
        modules = [
            name for flag, name in pairwise(arguments) if flag == "-m" and re.fullmatch(r"[\w.]+", name)
        ]
        imported = [*own_modules([*modules, *(f"{name}.__main__" for name in modules)], ["."]).values()]
        imported += [file for script in scripts for file in script_imports(script)]
        others = [file for file in named if file not in scripts]
        return cls(arguments, Path(executable), list(dict.fromkeys([*scripts, *imported])), others)

    @property
    def files(self) -> list[Path]:
        return self.other_files + self.scripts


def as_argument(value: object) -> str:
    if isinstance(value, float):  # Like irace, we never pass an exponent.
        return np.format_float_positional(value, trim="0")
    return str(value).lower() if isinstance(value, bool) else str(value)


def placeholders(arguments: Sequence[str]) -> set[str]:
    return {name for word in arguments for name in _PLACEHOLDER.findall(word)}


def substitute(arguments: Sequence[str], values: Mapping[str, str | list[str]]) -> list[str]:
    """Fill in placeholders. One that stands alone for a list becomes several arguments."""

    def text(match: re.Match) -> str:
        value = values.get(match[1], match[0])
        return value if isinstance(value, str) else " ".join(value)

    filled: list[str] = []
    for word in arguments:
        whole = _PLACEHOLDER.fullmatch(word)
        value = values.get(whole[1]) if whole else None
        filled += value if isinstance(value, list) else [_PLACEHOLDER.sub(text, word)]
    return filled


def _wait(process: subprocess.Popen, seconds: float | None, output: IO[bytes], errors: IO[bytes]) -> None:
    """Wait for a program, then end whatever it started. RunError says which limit it passed."""
    ended, passed, start = threading.Event(), [], time.monotonic()

    def is_within_limits() -> bool:
        if os.fstat(output.fileno()).st_size > MAX_OUTPUT_BYTES:
            passed.append(f"It printed more than {MAX_OUTPUT_BYTES >> 20} MB.")
        elif seconds and time.monotonic() - start > seconds and not ended.is_set():
            passed.append(f"It was ended at its time limit of {seconds:g} s.")
        elif os.fstat(errors.fileno()).st_size > MAX_OUTPUT_BYTES and not ended.is_set():
            os.ftruncate(errors.fileno(), 0)  # A log may be long, and only its end is kept.
        return not passed

    def watch() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            if not is_within_limits():
                return end_process_tree(process.pid)
        return None

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    process.wait()  # With a timeout it would poll, which costs milliseconds.
    ended.set()
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    watcher.join()
    if not is_within_limits():
        raise RunError(passed[0])


def run_program(
    arguments: Sequence[str], seconds: float | None, read: Callable[[str], Floats] = printed_rows
) -> Floats:
    """The lines of numbers that a program prints. RunError carries the end of its error output."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("a+b") as errors:
        secret_arguments = list(map(from_environment, arguments))
        process = subprocess.Popen(
            secret_arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, process_group=0
        )
        try:
            _wait(process, seconds, output, errors)
            if process.returncode:
                raise RunError(f"It exited with status {process.returncode}.")
            output.seek(0)
            return read(output.read().decode("utf-8-sig", "replace"))
        except RunError as error:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - _ERROR_TAIL_BYTES))
            said = errors.read().decode(errors="replace")
            raise RunError(f"{shlex.join(arguments)}\n{error}\n{said}".strip()) from None
