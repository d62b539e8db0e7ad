"""The tables that papers print: medians, interquartile ranges and Wilcoxon-Holm marks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.indicators.hypervolume import Hypervolume
from paretune.indicators.indicator import Indicator
from paretune.indicators.scorer import Scorer
from paretune.rating.contest import Contest
from paretune.rating.resampling import LEVEL
from paretune.rating.samples import Samples

Points = Mapping[str, Floats]  # by problem, in raw objectives


class Measured(NamedTuple):
    """One indicator over a contest. A problem on which it has no values is left out."""

    indicator: Indicator
    samples: Mapping[str, Samples]  # by problem
    points: Points  # the reference points that it was given
    fronts: Points  # and the reference fronts

    def no_volume(self) -> list[str]:
        """The problems on which no player's median run dominates the reference point."""
        return [
            problem
            for problem, samples in self.samples.items()
            if isinstance(self.indicator, Hypervolume) and samples.median_losses().min() == 0
        ]


class PaperTable(NamedTuple):
    rows: pd.DataFrame
    no_volume: list[str]
    measured: Measured


def _values(
    contest: Contest, scorer: Scorer, indicator: Indicator, far: Floats | None, reference: Floats | None
) -> tuple[list[Floats], bool]:
    """Each player's values, and whether any is an estimate. With `far` or `reference`, objectives are raw."""
    frame, raw = scorer.frame, far is not None or reference is not None
    has_own_measure = (reference if indicator.needs_reference_front else far) is not None
    if (
        not frame
        or frame.reference is None
        or (scorer.is_self_referential(indicator) and not has_own_measure)
    ):
        return [np.empty(0) for _ in contest.players], False
    scale = np.asarray if raw else frame.scale
    if far is None:
        far = (
            frame.near + frame.reference_point() * (frame.far - frame.near)
            if raw
            else frame.reference_point()
        )
    reference = scale(frame.reference if reference is None else reference)
    fronts = [
        [
            run.front.objectives if run.front else np.empty(0)
            for run in contest.runs[scorer.problem.name, p].values()
        ]
        for p in contest.players
    ]
    thorough, is_estimate = indicator, False
    if isinstance(indicator, Hypervolume) and len(far) > 3:
        thorough = indicator.model_copy(update={"thorough": True}) if raw else indicator
        is_estimate = not all(thorough.is_exact(scale(f), far) for own in fronts for f in own if len(f))
    if not raw and indicator in scorer.indicators:
        column = scorer.indicators.index(indicator)
        return [scorer.values(runs)[:, column] for runs in contest.losses(scorer)], is_estimate
    values = [
        [thorough.guarded(scale(f), reference, far) if len(f) else np.nan for f in own] for own in fronts
    ]
    return list(map(np.array, values)), is_estimate


def _measured(contest: Contest, indicator: Indicator, points: Points, fronts: Points) -> Measured:
    samples = {}
    for scorer in contest.scorers:
        name = scorer.problem.name
        values, is_estimate = _values(contest, scorer, indicator, points.get(name), fronts.get(name))
        if played := {player: own for player, own in zip(contest.players, values, strict=True) if len(own)}:
            samples[name] = Samples(played, indicator.maximise, name in points or name in fronts, is_estimate)
    return Measured(indicator, samples, points, fronts)


def each_indicator(contest: Contest, tabled: Measured) -> list[Measured]:
    """The table's own indicator, and then the others of the games.

    Each of those takes the table's reference front if it needs a front, and else its reference point.
    """
    others = [one for one in contest.scorers[0].indicators if one.name != tabled.indicator.name]
    return [tabled] + [
        _measured(contest, one, {}, tabled.fronts)
        if one.needs_reference_front
        else _measured(contest, one, tabled.points, {})
        for one in others
    ]


def _summary(measured: Measured, problem: str) -> dict[str, Any]:
    """The columns that every table has, for one problem."""
    samples = measured.samples[problem]
    columns: dict[str, Any] = {
        "problem": problem,
        "player": list(samples.values),
        "indicator": measured.indicator.name,
    }
    columns |= {"median": samples.medians(), "iqr": samples.ranges(), "estimated": samples.is_estimate}
    is_given_volume = isinstance(measured.indicator, Hypervolume) and problem in measured.points
    if is_given_volume and not any((own > 0).any() for own in samples.values.values()):
        columns |= {"median": np.nan, "iqr": np.nan}  # They would speak of the point alone.
    return columns


def _joined(parts: Sequence[Mapping[str, Any]], *marks: str) -> pd.DataFrame:
    names = ["problem", "player", "indicator", "median", "iqr", *marks, "estimated"]
    return pd.DataFrame(
        {
            name: [
                cell for part in parts for cell in np.broadcast_to(part[name], len(part["player"])).tolist()
            ]
            for name in names
        }
    )


def paper_table(
    contest: Contest, indicator: Indicator, points: Points, fronts: Points, tests: Collection[str] = ()
) -> PaperTable:
    """Per problem, the best median is marked 'best', and each other player 'worse' or 'similar' beside it.

    With the names of test problems in `tests`, the column `set` tells those from the training problems.
    """
    measured, parts = _measured(contest, indicator, points, fronts), []
    no_volume = measured.no_volume()
    for problem, samples in measured.samples.items():
        p_values, _ = samples.against(list(samples.values)[samples.median_losses().argmin()])
        marks = np.where(p_values <= LEVEL, "worse", np.where(samples.are_best(), "best", "similar"))
        columns: dict[str, Any] = {"p_value": p_values, "mark": marks if samples.are_best().any() else ""}
        if problem in no_volume:
            columns = {"p_value": np.nan, "mark": ""}
        parts.append(_summary(measured, problem) | columns)
    rows = _joined(parts, "p_value", "mark")
    if tests:
        rows["set"] = np.where(rows.problem.isin(list(tests)), "test", "training")
    return PaperTable(rows, no_volume, measured)


def comparisons_table(measures: Sequence[Measured], against: str) -> pd.DataFrame:
    """The form of comparisons.csv: per indicator and problem, each player's verdict against one of them."""
    parts = []
    for measured in measures:
        no_volume = measured.no_volume()
        for problem, samples in measured.samples.items():
            p_values, are_ahead = samples.against(against) if against in samples.values else (np.nan, False)
            verdicts = np.where(p_values <= LEVEL, np.where(are_ahead, "better", "worse"), "unclear")
            columns = {
                "best": samples.are_best() & (problem not in no_volume),
                "against": against,
                "p_value": p_values,
                "verdict": np.where(np.isnan(p_values), "", verdicts),
                "runs": [len(own) for own in samples.values.values()],
                "runs_without_front": [np.isnan(own).sum() for own in samples.values.values()],
            }
            parts.append(_summary(measured, problem) | columns)
    return _joined(parts, "best", "against", "p_value", "verdict", "runs", "runs_without_front")
