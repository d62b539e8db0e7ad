import numpy as np
import pytest
from scipy import stats

from paretune.rating.friedman import rank_test
from paretune.rating.samples import Samples

# Demšar, Statistical Comparisons of Classifiers over Multiple Data Sets, JMLR 7, 2006: the ranks of Table 6.
DEMSAR = np.array(
    [[4, 3, 2, 1], [1, 2, 3, 4], [4, 1, 2, 3], [4, 1, 3, 2], [4, 2, 3, 1], [1, 2.5, 4, 2.5], [3, 2, 4, 1],
     [2.5, 2.5, 4, 1], [4, 3, 2, 1], [2.5, 2.5, 2.5, 2.5], [4, 2.5, 1, 2.5], [3, 2, 4, 1], [4, 1, 2, 3],
     [3, 1, 4, 2]]
)  # fmt: skip


def ranked(medians, players=None, maximise=False):
    """The test of a table with a row per problem, and one run per cell."""
    players = players or [f"p{at}" for at in range(len(medians[0]))]
    rows = (dict(zip(players, np.array(row, float)[:, None], strict=True)) for row in medians)
    return rank_test(players, {str(at): Samples(row, maximise) for at, row in enumerate(rows)})


def test_demsars_worked_example():
    test = ranked(DEMSAR, list("abcd"))
    assert test.mean_ranks[list("abcd")].round(3).tolist() == [3.143, 2.0, 2.893, 1.964]
    assert round(test.critical_difference, 2) == 1.25
    ties = 3 * (2**3 - 2) + (4**3 - 4)  # The paper does not correct for them.
    assert round(test.statistic * (1 - ties / (14 * (4**3 - 4))), 2) == 9.28
    pairs = test.pairs().query("difference < 0")
    assert test.p_value < 0.05 and set(pairs.verdict) == {"unclear"} and test.groups() == [(0, 3)]
    assert pairs[pairs.p_value < 0.1][["player", "opponent"]].to_numpy().tolist() == [["d", "a"], ["b", "a"]]


@pytest.mark.parametrize("seed", range(6))
def test_ranks_and_tests_equal_scipys_whatever_the_units_and_order(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(5, 30), rng.integers(3, 9)
    medians, names = rng.integers(0, 4, (n, k)) + np.arange(k) // 2, [f"p{at}" for at in range(k)]
    test, theirs = ranked(medians), stats.friedmanchisquare(*medians.T)
    assert (test.statistic, test.p_value) == pytest.approx(tuple(theirs))
    assert test.mean_ranks[names].tolist() == pytest.approx(stats.rankdata(medians, axis=1).mean(axis=0))

    # Nemenyi's p-value is the chance that the range of k normal draws exceeds the scaled difference.
    ranges, pairs = np.ptp(rng.normal(size=(40_000, k)), axis=1), test.pairs()
    scaled = pairs.difference.abs().to_numpy() / np.sqrt(k * (k + 1) / (12 * n))
    assert pairs.p_value.tolist() == pytest.approx((ranges > scaled[:, None]).mean(axis=1), abs=0.01)
    place = {player: at for at, player in enumerate(test.mean_ranks.index)}
    for pair in pairs.itertuples():
        first, last = sorted([place[pair.player], place[pair.opponent]])
        assert any(a <= first and last <= b for a, b in test.groups()) == (pair.verdict == "unclear")

    order = rng.permutation(k)
    other = -rng.permutation(medians[:, order] * 10.0 ** rng.integers(-30, 30, (n, 1)))
    assert ranked(other, [names[at] for at in order], maximise=True).pairs().equals(pairs)


def test_two_players_get_the_exact_sign_test():
    test = ranked([[0, 1]] * 7 + [[1, 0]] + [[1, 1]] * 3)
    assert test.p_value == pytest.approx(2 * 9 / 2**8) and np.isnan(test.critical_difference)
    assert ranked([[0, 1]] * 6).pairs().verdict.tolist() == ["better", "worse"]
    assert not ranked([[0, 1]] * 5).is_tested and ranked([[1, 1]] * 6).p_value == 1


def test_ties_failures_gaps_and_too_few_problems():
    assert ranked([[0.3, 0.1 + 0.2, 0.3]] * 5).p_value == 1
    few = ranked([[np.nan, 1e100, np.nan]] * 4)
    assert few.mean_ranks.to_dict() == {"p1": 1, "p0": 2.5, "p2": 2.5}
    assert not few.is_tested and set(few.pairs().verdict) == {"unclear"}
    half_failed = Samples({"a": np.array([0, np.nan]), "b": np.array([9.0, 9.0])})
    lacking = Samples({"a": np.zeros(2)})
    assert rank_test(["a", "b"], {"p": half_failed, "q": lacking}).mean_ranks.to_dict() == {"b": 1, "a": 2}
    assert rank_test(["a", "b"], {"q": lacking}).mean_ranks.isna().all()


@pytest.mark.parametrize("seed", range(8))
def test_marks_equal_scipys_rank_sum_test_with_holms_correction(seed):
    rng = np.random.default_rng(seed)
    values = {
        str(at): rng.normal(at / 2, size=rng.choice([5, 8, 12])).round(rng.choice([0, 9])) for at in range(7)
    }
    values["3"][0] = np.nan
    losses = [np.nan_to_num(-own, nan=np.inf) for own in values.values()]
    tests = [stats.mannwhitneyu(own, losses[0]) for own in losses[1:]]
    rising = sorted(test.pvalue for test in tests)
    holm = [min(1, max((6 - at) * p for at, p in enumerate(rising) if p <= test.pvalue)) for test in tests]
    p_values, are_ahead = Samples(values, maximise=True).against("0")
    assert np.isnan(p_values[0]) and p_values[1:].tolist() == pytest.approx(holm)
    assert are_ahead[1:].tolist() == [np.sign(losses[0] - own[:, None]).sum() > 0 for own in losses[1:]]
