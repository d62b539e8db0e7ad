"""What a picture of one problem's fronts shows: its players' runs, its reference, and the view's edge."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import moocore
import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.indicators.frame import Frame
from paretune.report.style import shorten

PROBLEMS_DRAWN = 9
VIEW = 10.0  # times as far out as the reference, or as a typical run


class Scene(NamedTuple):
    """Its points are minimised, and `signs` turns them into the user's.

    Attributes:
        runs: By player, for those that played the problem. A run without a front has no points.
        edge: The worst scaled values to show.
    """

    problem: str
    labels: list[str]
    signs: Floats
    reference: Floats
    frame: Frame
    runs: dict[str, list[Floats]]
    edge: Floats

    def points(self) -> Floats:
        return np.vstack([self.reference, *(run for runs in self.runs.values() for run in runs)])

    def is_cut(self) -> bool:
        return bool((self.frame.scale(self.points()) > self.edge).any())

    def corners(self) -> tuple[Floats, Floats]:
        """The best and the worst values in view."""
        return self.points().min(axis=0), self.frame.near + self.edge * (self.frame.far - self.frame.near)

    def median_run(self, player: str) -> Floats:
        """Scaled. It is the median in IGD+, where a run without a front comes last."""
        reference, runs = self.frame.scale(self.reference), map(self.frame.scale, self.runs[player])
        ranked = sorted(runs, key=lambda run: moocore.igd_plus(run, reference) if len(run) else np.inf)
        return ranked[len(ranked) // 2]


def _edge_of_view(frame: Frame, runs: Sequence[Floats]) -> Floats:
    """A penalty value would flatten everything else."""
    scaled = [frame.scale(run) for run in runs if len(run)]
    typical = np.quantile([run.max(axis=1).min() for run in scaled] or [1], 0.5, method="lower")
    points = np.vstack([np.zeros_like(frame.near), *scaled])
    return points[points.max(axis=1) <= VIEW * max(1, typical)].max(axis=0)


def scenes_of(
    fronts: pd.DataFrame,
    players: Sequence[str],
    references: pd.DataFrame,
    maximised: Mapping[str, Sequence[int]],
    objective_names: Mapping[str, Sequence[str]] | None = None,
) -> list[Scene]:
    """Of the first problems that have a reference. It takes what `front_charts` does."""
    scenes = []
    for problem in references.problem.unique()[:PROBLEMS_DRAWN]:
        reference = references[references.problem == problem].filter(regex=r"^f\d+$").dropna(axis=1)
        if reference.empty:
            continue
        own, names = fronts[fronts.problem == problem], reference.columns
        signs = np.where(np.isin(np.arange(len(names)), maximised.get(problem, ())), -1.0, 1.0)
        best, points = reference.to_numpy(float) * signs, own.reindex(columns=names).to_numpy(float) * signs
        by_player: dict[str, list[Floats]] = {}
        for (player, _), rows in own.groupby(["player", "run"]).indices.items():
            by_player.setdefault(player, []).append(points[rows[~np.isnan(points[rows, 0])]])
        runs, frame = {p: by_player[p] for p in players if p in by_player}, Frame.of_front(best)
        edge = _edge_of_view(frame, [run for own in runs.values() for run in own])
        labels = [shorten(name, 24) for name in (objective_names or {}).get(problem) or names]
        scenes.append(
            Scene(problem, labels, signs, best, frame, runs, np.maximum(edge, frame.scale(best).max(axis=0)))
        )
    return scenes
