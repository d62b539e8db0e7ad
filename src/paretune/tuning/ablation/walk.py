"""The greedy walk from the default to a winner (Fawcett and Hoos 2016), with a race at each step."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.tuning.ablation.changes import Changes, Made, Move
from paretune.tuning.ablation.estimates import is_positive
from paretune.tuning.ablation.scores import Meet, Scale

_FIRST_RUNS = 4  # of a candidate, over all problems, before it can be dropped


class Path(NamedTuple):
    moves: list[Move]
    raced: int  # The steps after these are in the order of the last race, which showed no gain in them.
    enough: int  # the steps that keep the wanted share of the gain
    scale: Scale


def _rounds(candidates: int, problems: int, runs: int) -> Iterator[tuple[int, int]]:
    """Each round's most candidates, and their further runs per problem: successive halving."""
    done, total = 0, max(2, -(-_FIRST_RUNS // problems))
    while done < runs:
        yield candidates, min(total, runs) - done
        done, total, candidates = total, 2 * total, min(candidates, max(2, -(-candidates // 2)))


def most_runs(changes: int, problems: int, runs: int) -> int:
    """Of a walk and the measurement of its path."""
    if changes < 2:
        return 4 * changes * problems * runs
    races = sum(
        (candidates + 1) * more
        for left in range(1, changes + 1)
        for candidates, more in _rounds(left, problems, runs)
    )
    return problems * (races + 3 * (changes + 1) * runs)  # the checks, each change undone, the measurement


class Walk:
    """Races choose the steps. Seeds that no race uses check how far the walk has come."""

    def __init__(self, changes: Changes, meet: Meet, runs: int) -> None:
        self._changes, self._meet, self._runs = changes, meet, runs
        self._scale = Scale(meet({"default": changes.default, "winner": changes.winner}, runs, "check"))
        self._missed = self._undo_each() if len(changes.names) > 1 else {}
        self._gains: dict[Move, Floats] = {}  # per change, in the last race that each move was in

    def _scores(self, entrants: dict[str, Made], runs: int, purpose: str) -> Floats:
        configurations = {name: self._changes.after(made) for name, made in entrants.items()}
        return self._scale.scores(self._meet(configurations, runs, purpose))

    def _undo_each(self) -> dict[str, Floats]:
        """What the winner loses without each change. This finds those that help only together."""
        every = frozenset(self._changes.names)
        names = [name for name in self._changes.names if self._changes.allows(every - {name})]
        entrants = {"winner": every} | {f"winner without {name}": every - {name} for name in names}
        winner, *others = self._scores(entrants, self._runs, "undo")
        return {name: winner - scores for name, scores in zip(names, others, strict=True)}

    def _merit(self, move: Move) -> float:
        """What it adds now, and what the winner loses without it."""
        known = [self._gains.get(move), self._missed.get(move[0]) if len(move) == 1 else None]
        return round(float(np.mean([gain.mean() for gain in known if gain is not None] or [0])), 9)

    def _race(self, made: Made, moves: list[Move], step: int) -> list[Move]:
        """The moves that are not shown to gain less than another, best first."""
        gains, alive = self._gains, moves
        rounds = _rounds(len(moves), len(self._scale.ends.scorers), self._runs)
        for number, (most, runs) in enumerate(rounds):
            alive = alive[:most]
            entrants = {f"before step {step}": made}
            entrants |= {f"step {step}, trying {' and '.join(move)}": made.union(move) for move in alive}
            before, *after = self._scores(entrants, runs, f"step {step}, round {number}")
            for move, scores in zip(alive, after, strict=True):
                earlier = [gains[move]] if number else []
                gains[move] = np.hstack([*earlier, (scores - before) / len(move)])
            lead = max((gains[move] for move in alive), key=np.mean)
            alive = [move for move in alive if not is_positive(lead - gains[move], len(alive) - 1 or 1)]
            alive.sort(key=self._merit, reverse=True)
            if len(alive) == 1 and is_positive(gains[alive[0]], len(moves)):
                break
        return alive

    def _best(self, made: Made, moves: list[Move], step: int, *, has_gain_left: bool) -> Move | None:
        """None if no move is shown to help, now or later."""
        alive = self._race(made, moves, step)
        if any(is_positive(self._gains[move], len(moves)) for move in alive):
            return alive[0]
        missed = {name for name, loss in self._missed.items() if is_positive(loss, len(self._missed))}
        if needed := [move for move in moves if missed.intersection(move)]:
            return max(needed, key=self._merit)
        return alive[0] if has_gain_left else None

    def _check(self, made: Made, step: int) -> tuple[Floats, Floats]:
        """The gain over the default that these changes have made, and that which is left."""
        reached = self._scores({f"step {step}": made}, self._runs, "check")[0] if made else None
        default, winner = self._scale.scores(self._scale.ends)
        reached = default if reached is None else reached
        return reached - default, winner - reached

    def path(self, keep: float) -> Path:
        """`keep` is the share of the gain that counts as enough."""
        made: Made = frozenset()
        if len(self._changes.names) == 1:
            return Path(self._changes.moves(made), 1, 1, self._scale)
        taken: list[Move] = []
        raced = enough = None
        while moves := self._changes.moves(made):
            move = None
            if raced is None:
                gain, left = self._check(made, len(taken))
                if taken and not enough and gain.mean() >= keep * (gain + left).mean() - 1e-9:
                    enough = len(taken)
                move = self._best(made, moves, len(taken) + 1, has_gain_left=is_positive(left))
                raced = None if move else len(taken)
            taken.append(move or max(moves, key=self._merit))
            made = made.union(taken[-1])
        raced = len(taken) if raced is None else raced
        return Path(taken, raced, enough or max(raced, 1), self._scale)
