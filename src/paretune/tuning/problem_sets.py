"""The sets of a set-size study, and what their winners say about size."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from paretune.core.errors import InputError, unknown

AS_GOOD_SHARE = 0.45
_ONE_SIDED_95 = 1.645


def problem_sets(names: Sequence[str], orders: int, subsets: Any, seed: int) -> dict[str, list[str]]:
    """The named subsets, or else each distinct start of the given order and of `orders - 1` random ones."""
    if subsets:
        named = subsets.items() if isinstance(subsets, Mapping) else enumerate(subsets, 1)
        sets = {str(name): list(dict.fromkeys(map(str, np.atleast_1d(members)))) for name, members in named}
        if strange := set().union(*sets.values()) - set(names):
            raise unknown("problem in subsets", min(strange), names)
    else:
        rng = np.random.default_rng(seed)
        sequences = [list(names), *(rng.permutation(names).tolist() for _ in range(orders - 1))]
        distinct: dict[frozenset[str], list[str]] = {}
        for sequence in sequences:
            for size in range(1, len(names) + 1):
                distinct.setdefault(frozenset(sequence[:size]), sequence[:size])
        sets = {str(number): members for number, members in enumerate(distinct.values(), 1)}
    if len(sets) < 2 or not all(sets.values()):
        raise InputError(
            "set-size needs at least two sets, none of them empty. Give more problems or subsets."
        )
    return sets


def by_size(sets: pd.DataFrame) -> pd.DataFrame:
    """Each size's mean win share against the largest set's winner, with its one-sided 95% bounds."""
    groups = sets.groupby("size")
    variance = groups.error_vs_largest.agg(lambda errors: (errors**2).mean())
    # Sets of one size may disagree by more than that.
    variance = np.fmax(variance, groups.share_vs_largest.var())
    margin = _ONE_SIDED_95 * np.sqrt(variance / groups.size())
    share = groups.share_vs_largest.mean()
    return (
        pd.DataFrame({"share": share, "low": share - margin, "high": share + margin}).round(6).reset_index()
    )


def size_finding(sizes: pd.DataFrame, too_few_runs: bool) -> str:
    smaller, largest = sizes.iloc[:-1], sizes["size"].iloc[-1]
    enough = smaller[(smaller.low >= AS_GOOD_SHARE)[::-1].cummin()[::-1]]
    if too_few_runs or smaller.empty:
        return (
            "The data can't tell from what size on more problems stop helping: it has too few runs or sizes."
        )
    if len(enough):
        return (
            f"More problems stop helping from a set of {enough['size'].iloc[0]} on: "
            "with 95% confidence, those sets' "
            f"winners take at least {AS_GOOD_SHARE:.0%} of their games against the winner of "
            f"{largest} problems."
        )
    if smaller.high.iloc[-1] < 0.5:
        return (
            f"More problems still helped at the largest set, of {largest}, "
            "so the data can't tell where that stops."
        )
    return (
        "The data can't tell from what size on more problems stop helping: "
        "the winners' shares are too uncertain."
    )
