"""The tables of progress, against plain versions and against tournaments of their own."""

import numpy as np
import pytest

from paretune.core.front import Front
from paretune.indicators.frame import Frame
from paretune.indicators.indicator import create_ensemble
from paretune.indicators.scorer import Played, Scorer
from paretune.problems.own import Instance
from paretune.rating.contest import Contest
from paretune.rating.progress import PRECISIONS, ContestProgress

GAPS = 10 ** np.random.default_rng(1).uniform(-3.5, 0.5, (2, 3, 5, 4))  # [problem, player, run, checkpoint]
FRONT = np.array([[0.0, 1.0], [1.0, 0.0]])


def contest_of(gaps, stages=1):
    """Each front is the reference, shifted by a gap, which is then its epsilon."""
    indicators = create_ensemble("epsilon")
    scorers = [Scorer(Instance(name, name, 2), indicators, Frame.of_front(FRONT), stages) for name in "pq"]
    contest = Contest("abc", scorers)
    for problem, player, run in np.ndindex(gaps.shape[:3]):
        *earlier, last = (FRONT + gap for gap in gaps[problem, player, run])
        contest.add("abc"[player], Played(scorers[problem], Front.of(last), earlier))
    return contest


def test_a_target_stays_reached():
    targets = ContestProgress(contest_of(GAPS), [1, 2, 3, 4]).targets(0)
    for player, count, share in targets.to_numpy():
        runs = GAPS[:, "abc".index(player), :, :count].reshape(-1, count)
        assert share == pytest.approx(np.mean([min(run) <= target for run in runs for target in PRECISIONS]))


def test_a_rating_over_time_is_that_of_runs_that_end_there():
    ratings = ContestProgress(contest_of(GAPS), [1, 2, 3, 4]).ratings()
    for count, rows in ratings.groupby("evaluations"):
        board = contest_of(GAPS[..., :count]).standings().leaderboard.sort_values("player")
        assert rows.rating.tolist() == pytest.approx(board.rating.tolist())
        assert ((rows.low < rows.rating) & (rows.rating < rows.high)).all()


def test_anytime_games_are_all_checkpoints_games_and_no_more_evidence():
    share = contest_of(GAPS, 4).standings().between("a", "b").win_share
    assert share == pytest.approx((GAPS[:, 0, :, None] < GAPS[:, 1, None]).mean())
    once, repeated = contest_of(GAPS[..., :1]), contest_of(GAPS[..., [0] * 20], 20)
    assert once.standings().pairs.equals(repeated.standings().pairs)
