"""Running a user's program without a shell, and reading the numbers that it prints."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from paretune.base import user_code
from paretune.base.arrays import Floats
from paretune.base.child import end_process_tree
from paretune.base.errors import InputError, RunError
from paretune.base.files import expanded

MAX_OUTPUT_BYTES = 2**26
_ERROR_TAIL_BYTES = 4000
_PLACEHOLDER = re.compile(r"\{(\w[\w.]*)\}")


def split_command(command: str, key: str) -> list[str]:
    """The arguments of a command whose program exists."""
    user_code.require_consent(f"run '{command}'")
    try:
        arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"{key} cannot be split into arguments: {error}.") from None
    arguments = [str(expanded(word)) if word.startswith("~/") else word for word in arguments]
    if not arguments or not shutil.which(arguments[0]):
        raise InputError(f"{key}='{command}' does not start with a program that can be found and run.")
    return arguments


def named_files(arguments: Sequence[str]) -> list[Path]:
    """The files that arguments name, on their own or after an equals sign."""
    words = dict.fromkeys(part for word in arguments for part in (word, word.partition("=")[2]))
    return [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113 (any text is a valid argument)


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


def _wait(process: subprocess.Popen, seconds: float | None) -> bool:
    """Wait for a program, then end whatever it started. False if it ran out of time."""
    late = threading.Event()

    def stop() -> None:
        late.set()
        end_process_tree(process.pid)

    timer = threading.Timer(seconds or 0, stop)  # Popen.wait(timeout) polls, which costs milliseconds.
    if seconds:
        timer.start()
    process.wait()
    timer.cancel()
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    return not late.is_set()


def _rows_of_numbers(printed: str) -> Floats:
    rows: list[list[float]] = []
    for line in filter(None, (line.partition("#")[0].strip() for line in printed.splitlines())):
        try:
            rows.append([float(word) for word in re.split(r"[\s,;]+", line.strip("[](),; "))])
        except ValueError:
            raise RunError(f"It printed {line[:200]!r}, which is not a line of numbers.") from None
    if not rows:
        raise RunError("It printed no numbers.")
    if len({len(row) for row in rows}) > 1:
        raise RunError("It printed lines with different counts of numbers.")
    return np.array(rows)


def run_program(arguments: Sequence[str], seconds: float | None) -> Floats:
    """The lines of numbers that a program prints. RunError carries the end of its error output."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, process_group=0
        )
        try:
            if not _wait(process, seconds):
                raise RunError(f"It was ended at its time limit of {seconds:g} s.")
            if process.returncode:
                raise RunError(f"It exited with status {process.returncode}.")
            if output.seek(0, os.SEEK_END) > MAX_OUTPUT_BYTES:
                raise RunError(f"It printed more than {MAX_OUTPUT_BYTES >> 20} MB.")
            output.seek(0)
            return _rows_of_numbers(output.read().decode("utf-8-sig", "replace"))
        except RunError as error:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - _ERROR_TAIL_BYTES))
            said = errors.read().decode(errors="replace")
            raise RunError(f"{shlex.join(arguments)}\n{error}\n{said}".strip()) from None
