"""A task is a pure function call with a key made from everything that decides its result."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from paretune.core.arrays import Array
from paretune.core.errors import InputError, RunError
from paretune.io.secrets import redact

Result = dict[str, Array]  # arrays of numbers or text, never of objects
REMARK = "remark"  # begins the names of a result's entries that no digest or check covers
FAILED = f"{REMARK}/failed"  # how many of a run's evaluations did so, which the entry REMARK puts in words


def without_remarks(result: Result) -> Result:
    return {name: part for name, part in result.items() if not name.startswith(REMARK)}


@dataclass(frozen=True)
class Task:
    key: str  # from base.digests.digest
    label: str  # tells people, and an audit, which of the job's tasks this is
    function: Callable[..., Result]
    arguments: tuple[Any, ...]
    needs_process: bool = True  # False for short calls that release the GIL
    seconds: float | None = None  # after which its process is ended
    is_run: bool = True  # False for a helping task, which the job's totals leave out
    kept_as: str | None = None  # the name under which a costly result survives pruning
    user_code: str | None = None  # a digest of any code of the user's behind it, which limits its reuse
    repeats: bool = True  # False if it is known to give another result each time
    asks_for_tasks: bool = False  # it holds the runner, so it stays in the driver
    true_evaluations: int = 0  # the most that it makes of a problem of the user's
    replay: Callable[[], int] | None = None  # counts those that it would find stored, and makes none
    receiver: "Receiver | None" = None  # in the driver, gets its outcome at once


class Failure(NamedTuple):
    """Why a task gave no result. Failures are not stored, so the next job tries again."""

    message: str
    evaluations: int = 0  # how many failed ones it stands for; 0 if it is a run that failed


Receiver = Callable[[Result | Failure], None]


class Finished(NamedTuple):
    outcome: Result | Failure
    seconds: float


def attempt(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Finished:
    start = time.perf_counter()
    outcome: Result | Failure
    try:
        outcome = function(*arguments)
    except (RunError, InputError) as error:
        outcome = Failure(redact(str(error)))
    except (Exception, SystemExit) as error:
        outcome = Failure(redact("".join(traceback.format_exception(error, limit=-2)[1:]).rstrip()))
    return Finished(outcome, time.perf_counter() - start)
