"""The errors that reach users as one message, without a traceback."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the file, line or key, and says what would be right."""


class JobError(RuntimeError):
    """A job with good input could not finish."""


class RunError(RuntimeError):
    """One run failed in a user's code. The message is recorded with the run."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones."""
    names = sorted(known)
    closest = difflib.get_close_matches(str(name), names, n=1)
    hint = f" Did you mean '{closest[0]}'?" if closest else ""
    return InputError(f"Unknown {what} '{name}'.{hint} Choose from: {', '.join(names)}.")


def check_format(what: object, found: object, known: int) -> None:
    if found not in range(1, known + 1):
        raise InputError(f"{what} has format {found}, from a later paretune. Upgrade to use it.")
