"""Tests, feature by feature, of static against temporal samples and of true against surrogate landscapes."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.landscapes.correlation import spearman
from paretune.landscapes.study import SAMPLE_KEYS, Study

STATIC_TEMPORAL, TRUE_SURROGATE = "static_temporal", "true_surrogate"
DIFFERENT, UNCLEAR, TOO_FEW, MISSING = "different", "unclear", "too few problems", "missing values"
COLUMNS = [
    *("comparison", "surrogate", "evaluations", "feature", "problems", "verdict"),
    *("p_value", "p_adjusted", "correlation", "median_difference"),
]
_FEWEST_FOR_EFFECTS = 5


class _Contrast(NamedTuple):
    """Two tables of features by problem."""

    surrogate: str
    evaluations: int
    first: pd.DataFrame
    second: pd.DataFrame


class _Test(NamedTuple):
    p_value: Callable[[Floats, Floats], float]
    orderings: Callable[[int], int]  # equally likely outcomes for so many problems, if nothing differs
    paired: bool


def rank_scaled(study: Study) -> Study:
    """Each feature as its rank in the whole study, between 0 and 1, so that no scale swamps another."""
    values = study.samples[study.features]
    return study._replace(samples=study.samples[SAMPLE_KEYS].join((values.rank() - 0.5) / values.count()))


def pooled_surrogates(study: Study) -> list[str]:
    """Those with the most checkpoints. Others would change the pool from one checkpoint to the next."""
    checkpoints = study.checkpoints()
    longest = max(checkpoints.values(), key=len, default=[])
    return [name for name, own in checkpoints.items() if own == longest]


def _static_and_temporal(study: Study) -> Iterator[_Contrast]:
    static, pooled = study.sample("static"), pooled_surrogates(study)
    for evaluations in study.checkpoints()[pooled[0]] if pooled else ():
        temporal = pd.concat(study.sample("true", name, evaluations) for name in pooled)
        if len(problems := static.index.intersection(temporal.index.unique())):
            yield _Contrast("", evaluations, static.loc[problems], temporal.loc[problems])


def _true_and_surrogate(study: Study) -> Iterator[_Contrast]:
    for name, checkpoints in study.checkpoints().items():
        for evaluations in checkpoints:
            true, surrogate = (study.sample(kind, name, evaluations) for kind in ("true", "surrogate"))
            if len(problems := true.index.intersection(surrogate.index)):
                yield _Contrast(name, evaluations, true.loc[problems], surrogate.loc[problems])


def _mann_whitney(first: Floats, second: Floats) -> float:
    from scipy.stats import mannwhitneyu

    return mannwhitneyu(first, second).pvalue if np.ptp(np.append(first, second)) else 1.0


def _wilcoxon(first: Floats, second: Floats) -> float:
    from scipy.stats import wilcoxon

    return wilcoxon(first, second).pvalue if (first != second).any() else 1.0


def _row(test: _Test, raw: _Contrast, scaled: _Contrast, feature: str, tests: int, alpha: float) -> dict:
    first, second = raw.first[feature].to_numpy(), raw.second[feature].to_numpy()
    row = {
        "surrogate": raw.surrogate,
        "evaluations": raw.evaluations,
        "feature": feature,
        "problems": len(first),
    }
    if np.isnan(first).any() or np.isnan(second).any():
        return row | {"verdict": MISSING}
    if len(first) >= _FEWEST_FOR_EFFECTS:
        row["median_difference"] = np.median(scaled.first[feature]) - np.median(scaled.second[feature])
        row["correlation"] = spearman(first, second) if test.paired else np.nan
    if test.orderings(len(first)) < 2 * tests / alpha:  # Even the most extreme outcome would not count.
        return row | {"verdict": TOO_FEW}
    p_value = test.p_value(first, second)
    adjusted = min(1.0, p_value * tests)
    return row | {
        "verdict": DIFFERENT if adjusted <= alpha else UNCLEAR,
        "p_value": p_value,
        "p_adjusted": adjusted,
    }


def compare(study: Study, alpha: float) -> pd.DataFrame:
    """Both families of tests, each with its own Bonferroni correction."""
    families = {
        STATIC_TEMPORAL: (_static_and_temporal, _Test(_mann_whitney, lambda n: math.comb(2 * n, n), False)),
        TRUE_SURROGATE: (_true_and_surrogate, _Test(_wilcoxon, lambda n: 2**n, True)),
    }
    scaled_study, rows = rank_scaled(study), []
    for comparison, (contrasts_of, test) in families.items():
        contrasts = list(zip(contrasts_of(study), contrasts_of(scaled_study), strict=True))
        tests = len(contrasts) * len(study.features)
        rows += [
            {"comparison": comparison} | _row(test, raw, scaled, feature, tests, alpha)
            for raw, scaled in contrasts
            for feature in study.features
        ]
    return pd.DataFrame(rows, columns=COLUMNS)


def count_differences(tests: pd.DataFrame) -> pd.DataFrame:
    """Per comparison and surrogate: the features tested at every checkpoint, and how many of them differ."""
    keys = ["comparison", "surrogate"]
    marks = tests.assign(tested=tests["p_value"].notna(), different=tests["verdict"] == DIFFERENT)
    by_feature = marks.groupby([*keys, "feature"], sort=False).agg(
        tested=("tested", "all"), always_different=("different", "all"), ever=("different", "any")
    )
    by_feature["never_different"] = by_feature["tested"] & ~by_feature.pop("ever")
    totals = tests.groupby(keys, sort=False).agg(
        checkpoints=("evaluations", "nunique"), median_correlation=("correlation", "median")
    )
    return by_feature.groupby(keys, sort=False).sum().join(totals).reset_index()
