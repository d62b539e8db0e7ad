from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from paretune.rating import games, resampling
from paretune.rating.glicko import Ratings, rate
from paretune.rating.standings import standings


def runs_of(rng, count, shift=0.0):
    """Five indicators that mostly agree, with ties, as on a real front."""
    return np.round(rng.normal(shift, 1, (count, 1)) + rng.normal(0, 0.3, (count, 5)), 1)


def tournament(*problems):
    return standings([f"p{number:02}" for number in range(len(problems[0]))], problems)


def test_glickmans_worked_example():
    before = Ratings(np.array([1500.0, 1400, 1550, 1700]), np.array([200.0, 30, 100, 300]), np.full(4, 0.06))
    met, scores = np.zeros((4, 4)), np.zeros((4, 4))
    met[0, 1:], scores[0, 1] = 1, 1
    rating, deviation, volatility = (values[0] for values in rate(before, met, scores))
    assert (rating, deviation) == pytest.approx((1464.06, 151.52), abs=0.01)
    assert volatility == pytest.approx(0.059996, abs=1e-6)


def test_win_shares_equal_a_count_of_every_game():
    rng = np.random.default_rng(1)
    players = [runs_of(rng, count) for count in (3, 7, 1)]
    players[0][0], players[1][0], players[1][1] = np.inf, np.inf, players[0][1] + 5e-8

    def score(ours, theirs):
        return 0.5 if ours == theirs or abs(ours - theirs) <= 1e-7 else float(ours < theirs)

    counted = [[np.mean([list(map(score, r, s)) for r in a for s in b]) for b in players] for a in players]
    assert games.win_shares(games.field_of(players)) == pytest.approx(np.array(counted))


def test_p_values_agree_with_exact_tests():
    rng = np.random.default_rng(2)
    first, second = rng.normal(0, 1, (9, 1)), rng.normal(1, 1, (6, 1))
    exact = stats.mannwhitneyu(first[:, 0], second[:, 0], method="exact").pvalue
    assert tournament([first, second]).pairs.p_value[0] == pytest.approx(exact, abs=0.01)

    problems = [[runs_of(rng, 3), runs_of(rng, 3, 0.8)] for _ in range(2)]
    dealt = [
        [
            games.win_shares(games.field_of([pool[list(own)], np.delete(pool, own, 0)]))[0, 1]
            for own in combinations(range(6), 3)
        ]
        for pool in map(np.vstack, problems)
    ]
    margins = np.abs(np.add.outer(*dealt) - 1)
    assert tournament(*problems).pairs.p_value[0] == pytest.approx(
        (margins >= margins[0, 0] - 1e-9).mean(), abs=0.015
    )


def test_holm_follows_its_definition():
    assert resampling.holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("players", [2, 9])
def test_identical_players_are_rarely_told_apart(players):
    rng, false_verdicts, apart = np.random.default_rng(players), 0, 0
    for _ in range(200):
        result = tournament([runs_of(rng, 15) for _ in range(players)])
        false_verdicts += (result.pairs.verdict != "unclear").any()
        apart += result.leaderboard.low.max() > result.leaderboard.high.min()
    assert apart <= false_verdicts <= stats.binom.ppf(0.975, 200, 0.05)


def test_real_differences_are_found():
    rng = np.random.default_rng(3)
    verdicts = [
        tournament([runs_of(rng, 15), runs_of(rng, 15, 1.3)]).between("p00", "p01").verdict for _ in range(40)
    ]
    assert verdicts.count("better") >= 32 and "worse" not in verdicts
    result = tournament([runs_of(rng, 15, -20), *(runs_of(rng, 15, shift) for shift in range(10))])
    assert result.pairs[result.pairs.player == "p00"].verdict.tolist() == ["better"] * 10
    assert result.leaderboard.low[0] > result.leaderboard.high[1:].max()


def test_too_few_runs_are_noticed():
    rng = np.random.default_rng(4)
    few, enough = (tournament([runs_of(rng, count), runs_of(rng, count, 20)]) for count in (3, 4))
    assert (few.too_few_runs, set(few.pairs.verdict)) == (True, {"unclear"})
    assert few.leaderboard.low[0] < few.leaderboard.high[1]
    assert (enough.too_few_runs, enough.pairs.verdict[0]) == (False, "better")


def test_the_order_of_runs_and_players_does_not_matter():
    rng = np.random.default_rng(5)
    players = [runs_of(rng, count, shift) for count, shift in ((9, 0), (5, 0.5), (7, 1))]
    one = standings(["a", "b", "c"], [players])
    other = standings(["c", "b", "a"], [[runs[::-1] for runs in players[::-1]]])
    pd.testing.assert_frame_equal(one.leaderboard, other.leaderboard, check_exact=True)
    pd.testing.assert_frame_equal(one.pairs, other.pairs, check_exact=True)


def test_the_standard_error_matches_the_spread_of_repeated_tournaments():
    rng = np.random.default_rng(6)
    fields = [games.field_of([runs_of(rng, 15), runs_of(rng, 12, 0.5)]) for _ in range(400)]
    errors = [resampling.jackknife_errors([field])[0] for field in fields]
    assert np.mean(errors) == pytest.approx(np.std([field[0][:, 1].mean() for field in fields]), rel=0.12)
