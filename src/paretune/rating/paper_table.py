"""The table that papers print: medians, interquartile ranges and Wilcoxon-Holm marks."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from paretune.base.arrays import Floats
from paretune.indicators.indicator import Indicator
from paretune.indicators.scorer import Scorer
from paretune.rating.contest import Contest
from paretune.rating.resampling import LEVEL, holm


def _values(
    contest: Contest, scorer: Scorer, indicator: Indicator, far: Floats | None, reference: Floats | None
) -> list[Floats]:
    """Each player's values. They are of raw objectives if either `far` or `reference` is given."""
    raw = far is not None or reference is not None
    if not raw and indicator in scorer.indicators:
        return [scorer.values(runs)[:, scorer.indicators.index(indicator)] for runs in contest.losses(scorer)]
    if not scorer.frame or scorer.frame.reference is None:
        return [np.empty(0) for _ in contest.players]
    scale = np.asarray if raw else scorer.frame.scale
    far = scale(scorer.frame.far if far is None else far)
    reference = scale(scorer.frame.reference if reference is None else reference)
    return [
        np.array(
            [
                indicator.measure(scale(run.front.objectives), reference, far)
                if run.front and len(run.front.objectives)
                else np.nan
                for run in contest.runs[scorer.problem.name, player].values()
            ]
        )
        for player in contest.players
    ]


def _p_value(first: Floats, second: Floats) -> float:
    from scipy.stats import mannwhitneyu

    return 1.0 if len(np.unique([*first, *second])) == 1 else mannwhitneyu(first, second).pvalue


def paper_table(
    contest: Contest, indicator: Indicator, points: Mapping[str, Floats], fronts: Mapping[str, Floats]
) -> pd.DataFrame:
    """Per problem, the best median is marked 'best', and each other player 'worse' or 'similar' beside it.

    A run without a front counts as the worst value.
    """
    sign, tables = -1 if indicator.maximise else 1, []
    for scorer in contest.scorers:
        name = scorer.problem.name
        values = _values(contest, scorer, indicator, points.get(name), fronts.get(name))
        worst = np.finfo(float).max / 8
        losses = {
            p: np.nan_to_num(sign * v, nan=worst)
            for p, v in zip(contest.players, values, strict=True)
            if len(v)
        }
        if not losses:
            continue
        low, median, high = np.array([np.percentile(runs, [25, 50, 75]) for runs in losses.values()]).T
        best = list(losses.values())[median.argmin()]
        others = np.arange(len(losses)) != median.argmin()
        p_values = np.full(len(losses), np.nan)
        p_values[others] = holm(np.array([_p_value(runs, best) for runs in losses.values()])[others])
        table = {
            "problem": name,
            "player": list(losses),
            "indicator": indicator.name,
            "median": np.where(median < 1e300, sign * median + 0.0, np.nan),
            "iqr": np.where(high < 1e300, high - low, np.nan),
            "p_value": p_values,
            "mark": np.where(p_values <= LEVEL, "worse", np.where(median == median.min(), "best", "similar")),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
