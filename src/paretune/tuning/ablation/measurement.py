"""A path's figures, from seeds that had no part in choosing it, and what they allow us to say."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from paretune.rating.contest import Contest
from paretune.tuning.ablation.changes import Changes
from paretune.tuning.ablation.estimates import Interval, is_positive, ratio_of, share_of
from paretune.tuning.ablation.scores import Meet
from paretune.tuning.ablation.walk import Path
from paretune.tuning.spaces.space import Configuration

# Some changes are shown to give most of the gain; all are needed; the runs cannot tell which; no gain is
# shown; the winner is worse; it is the default.
Verdict = Literal["fewer", "all", "unclear", "no gain", "worse", "default"]
_MOST = 0.5
_FIGURES = ("win_share", "gain", "step_gain", "win_share_vs_winner")
COLUMNS = [
    *("step", "parameter", "value", "win_share", "default", "along_with", "kept", "raced"),
    *(f"{name}{end}" for name in _FIGURES for end in ("", "_low", "_high") if name + end != "win_share"),
]


@dataclass
class Measurement:
    table: pd.DataFrame  # as in ablation.csv
    verdict: Verdict
    enough: int  # the steps that the walk proposed
    simpler: Configuration  # what is safe to use
    contest: Contest | None = None

    @classmethod
    def without_changes(cls, default: Configuration) -> "Measurement":
        return cls(pd.DataFrame(columns=COLUMNS), "default", 0, default)


def _cells(name: str, interval: Interval) -> dict[str, float]:
    ends = ("", "_low", "_high")
    return {name + end: round(float(value), 4) + 0.0 for end, value in zip(ends, interval, strict=True)}


def measure(changes: Changes, path: Path, meet: Meet, runs: int) -> Measurement:
    """Play every configuration of the path on common new seeds."""
    steps = range(len(path.moves) + 1)
    made = [frozenset().union(*path.moves[:step]) for step in steps]
    along = list(map(changes.after, made))
    names = ["default", *(f"step {step}" for step in steps[1:])]
    contest = meet(dict(zip(names, along, strict=True)), runs, "measurement")
    scores = path.scale.scores(contest)
    whole = scores[-1] - scores[0]

    def share(player: str, opponent: str) -> Interval:
        is_itself = player == opponent
        return (
            Interval(0.5, 0.5, 0.5) if is_itself else share_of(contest.share(player, opponent)[0], whole.size)
        )

    rows: list[dict[str, Any]] = []
    for step, move in enumerate(path.moves, 1):
        name, before, now = move[0], along[step - 1], along[step]
        others = (f"{key}={value}" for key, value in changes.along_with(move, made[step - 1]).items())
        rows.append(
            {"step": step, "parameter": name, "value": now[name], "default": before[name]}
            | {"along_with": ", ".join(others), "raced": step <= path.raced}
            | _cells("win_share", share(names[step], "default"))
            | _cells("gain", ratio_of(scores[step] - scores[0], whole))
            | _cells("step_gain", ratio_of(scores[step] - scores[step - 1], whole))
            | _cells("win_share_vs_winner", share(names[step], names[-1]))
        )
    verdict: Verdict
    if not is_positive(whole):
        verdict = "worse" if is_positive(-whole) else "no gain"
    elif path.enough == len(rows):
        verdict = "all"
    else:
        verdict = "fewer" if rows[path.enough - 1]["gain_low"] > _MOST else "unclear"
    kept = {"fewer": path.enough, "worse": 0}.get(verdict, len(rows))
    table = pd.DataFrame(rows, columns=COLUMNS).assign(kept=[step <= kept for step in steps[1:]])
    for column in ("value", "default"):  # An integer must not become a real beside one.
        table[column] = pd.Series([row[column] for row in rows], dtype=object)
    return Measurement(table, verdict, path.enough, along[kept], contest)
