"""The table that papers print: medians, interquartile ranges and Wilcoxon-Holm marks."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.indicators.hypervolume import Hypervolume
from paretune.indicators.indicator import Indicator
from paretune.indicators.scorer import Scorer
from paretune.rating.contest import Contest
from paretune.rating.resampling import LEVEL, holm

_WORST = np.finfo(float).max / 8


class PaperTable(NamedTuple):
    rows: pd.DataFrame
    no_volume: list[str]  # the problems on which no player's median run dominates the reference point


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


def _p_value(first: Floats, second: Floats) -> float:
    from scipy.stats import mannwhitneyu

    return 1.0 if len(np.unique([*first, *second])) == 1 else mannwhitneyu(first, second).pvalue


def _summary(values: Mapping[str, Floats], sign: int) -> pd.DataFrame:
    """One problem's rows. A run without a front counts as the worst value."""
    losses = [np.nan_to_num(sign * own, nan=_WORST) for own in values.values()]
    low, median, high = np.array([np.percentile(runs, [25, 50, 75]) for runs in losses]).T
    others = np.arange(len(losses)) != median.argmin()
    p_values = np.full(len(losses), np.nan)
    p_values[others] = holm(np.array([_p_value(runs, losses[median.argmin()]) for runs in losses])[others])
    marks = np.where(p_values <= LEVEL, "worse", np.where(median == median.min(), "best", "similar"))
    return pd.DataFrame(
        {
            "player": list(values),
            "median": np.where(median < 1e300, sign * median + 0.0, np.nan),
            "iqr": np.where(high < 1e300, high - low, np.nan),
            "p_value": p_values,
            "mark": marks if median.min() < 1e300 else "",
        }
    )


def paper_table(
    contest: Contest, indicator: Indicator, points: Mapping[str, Floats], fronts: Mapping[str, Floats]
) -> PaperTable:
    """Per problem, the best median is marked 'best', and each other player 'worse' or 'similar' beside it."""
    tables, no_volume = [], []
    for scorer in contest.scorers:
        name = scorer.problem.name
        values, is_estimate = _values(contest, scorer, indicator, points.get(name), fronts.get(name))
        played = {player: own for player, own in zip(contest.players, values, strict=True) if len(own)}
        if not played:
            continue
        table = _summary(played, -1 if indicator.maximise else 1)
        if isinstance(indicator, Hypervolume) and table["median"].max() == 0:
            no_volume.append(name)
            table = table.assign(p_value=np.nan, mark="")
            if name in points and not any((own > 0).any() for own in played.values()):
                table = table.assign(median=np.nan, iqr=np.nan)  # They would speak of the point alone.
        tables.append(table.assign(problem=name, indicator=indicator.name, estimated=is_estimate))
    columns = ["problem", "player", "indicator", "median", "iqr", "p_value", "mark", "estimated"]
    rows = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return PaperTable(rows.reindex(columns=columns), no_volume)
