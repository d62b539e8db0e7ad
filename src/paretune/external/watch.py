"""Noticing that a user's program or code changes while a job runs."""

from collections.abc import Iterable
from pathlib import Path

from paretune.core.errors import JobError
from paretune.external.modules import code_digest


def _stamp(file: Path) -> tuple[int, ...] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Watch:
    """Of the `data` files, one that has changed by the first look is taken for the program's own output."""

    def __init__(self, code: Iterable[Path], data: Iterable[Path]) -> None:
        code = list(code)
        self._maybe_output = set(data) - set(code)
        self._files = {file: (_stamp(file), code_digest(file)) for file in [*code, *self._maybe_output]}

    def check(self) -> None:
        for file, (stamp, content) in list(self._files.items()):
            if (now := _stamp(file)) == stamp:
                continue
            if file in self._maybe_output:
                del self._files[file]
            elif now and code_digest(file) == content:
                self._files[file] = now, content
            else:
                raise JobError(
                    f"{file} changed while the job ran, so the runs since then were not stored. "
                    "Put it back and "
                    "repeat the command to resume, or repeat it as it is to start again with the new one."
                )
        self._maybe_output.clear()
