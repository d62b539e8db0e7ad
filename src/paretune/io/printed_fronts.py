"""What an optimiser's program prints: its front, and perhaps earlier ones on lines like `at 500: 0.1 0.9`."""

import re

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import RunError
from paretune.io.rows import printed_rows

_EARLIER = re.compile(r"^[ \t]*at[ \t]+(\d{1,18})[ \t]*:(.*)$", re.MULTILINE)


def printed_fronts(text: str) -> tuple[Floats, dict[int, Floats]]:
    """The last front, and each earlier one by its count of evaluations."""
    lines: dict[int, list[str]] = {}
    for count, point in _EARLIER.findall(text):
        lines.setdefault(int(count), []).extend([point] if point.strip() else [])
    plain = _EARLIER.sub("", text)  # The lines stay, so that an error has the right number.
    if lines and not plain.strip():
        raise RunError("It printed only lines that start with 'at'. Print its last front without that.")
    last, earlier = printed_rows(plain), {}
    for count, points in lines.items():
        try:
            earlier[count] = printed_rows("\n".join(points)) if points else np.empty((0, last.shape[1]))
        except RunError as error:
            raise RunError(f"Among its lines 'at {count}:': {error}") from None
        if earlier[count].shape[1] != last.shape[1]:
            raise RunError(
                f"Its lines 'at {count}:' have {earlier[count].shape[1]} values, "
                f"and its last front has {last.shape[1]}."
            )
    return last, earlier
