"""What is known before a search begins."""

from collections.abc import Sequence
from typing import NamedTuple

from paretune.core.arrays import Floats
from paretune.tuning.spaces.space import Configuration


class History(NamedTuple):
    """What an earlier search tried, with each configuration's win share and number of runs."""

    configurations: Sequence[Configuration]
    shares: Floats
    runs: Floats


class HeadStart(NamedTuple):
    """All of it lies in the space. `default` is None if the nearest thing to it there is forbidden."""

    default: Configuration | None = None
    initial: Sequence[Configuration] = ()
    histories: Sequence[History] = ()
