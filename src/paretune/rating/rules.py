"""Which of a run's fronts are scored, and which of those play games."""

from collections.abc import Sequence
from typing import NamedTuple

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.optimisers.optimiser import Optimiser
from paretune.runs.recording import Recording

MOST_CHECKPOINTS = 1000
_USUAL_PERCENTS = (1, 2, 3, 5, 10, 20, 30, 50, 70)


def checkpoints_of(given: bool | int | Sequence[int], evaluations: int) -> tuple[int, ...]:
    """The rising counts that the key `checkpoints` stands for. The last is the budget, unless it is off."""
    if given is True:
        counts = {-(-evaluations * percent // 100) for percent in _USUAL_PERCENTS}
    elif given is False or not (counts := {given} if isinstance(given, int) else set(given)):
        return ()
    for count in (count for count in sorted(counts) if not 1 <= count <= evaluations):
        raise InputError(f"checkpoints has {count}. Give counts from 1 to evaluations={evaluations}.")
    if len(counts) > MOST_CHECKPOINTS:
        raise InputError(f"checkpoints can have at most {MOST_CHECKPOINTS:,} entries.")
    return tuple(sorted({*counts, evaluations}))


class Rules(NamedTuple):
    checkpoints: tuple[int, ...] = ()  # rising, up to the budget
    anytime: bool = False
    archive: bool = False
    front_size: int | None = None

    def recording(self, has_progress: bool) -> Recording:
        """An archive is thinned before it is stored. Other fronts are stored whole, and serve any size."""
        checkpoints = self.checkpoints[:-1] if has_progress or self.anytime else ()
        return Recording(checkpoints, self.archive, self.front_size if self.archive else None)

    def check(self, optimiser: Optimiser, problem: Problem) -> None:
        """Raise InputError if the optimiser cannot play by these rules."""
        who = f"{optimiser.label()} on {problem.name}"
        if self.archive and not optimiser.shows_evaluations(problem):
            raise InputError(
                f"archive=true scores all that a run evaluated, and we cannot see what {who} evaluates. "
                "Leave archive out; front_size=N also makes fronts comparable."
            )
        if self.anytime and not optimiser.shows_progress(problem):
            raise InputError(no_progress(who))


def no_progress(who: str) -> str:
    return (
        f"anytime=true needs every run's front at each checkpoint, and {who} shows none. A program must take "
        "{checkpoints} and print lines such as 'at 500: 0.1 0.9'. A function must call problem.evaluate."
    )
