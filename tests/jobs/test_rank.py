import re

import moocore
import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import paretune
from paretune.problems.catalogue import SETS
from tests.browser import check_page


def made_up(players, problems=("p", "q"), runs=8):
    rng, share = np.random.default_rng(0), np.linspace(0, 1, 5)
    rows = [
        (problem, player, run, first + shift, 1 - first + shift)
        for problem in problems
        for level, player in enumerate(players)
        for run in range(runs)
        for shift in [level / 4 + rng.random() / 5]
        for first in share
    ]
    return pd.DataFrame(rows, columns=["problem", "player", "run", "f1", "f2"])


def test_results_with_gaps_are_rated_and_the_paper_table_uses_raw_objectives(common_store):
    results = made_up(["good", "fair", "poor"]).query(
        "not (player == 'poor' and (problem == 'q' or run > 5))"
    )
    ranked = paretune.rank(results=results, table={"reference_point": [3, 3]}, store=common_store)
    assert ranked.leaderboard.player.tolist() == ["good", "fair", "poor"]
    assert (
        "good is better than both others" in ranked.finding and "poor lacks 1 problem (q)" in ranked.finding
    )
    volumes = results.groupby(["problem", "player", "run"]).apply(
        lambda run: moocore.hypervolume(run[["f1", "f2"]], [3, 3])
    )
    row = ranked.table.set_index(["problem", "player"]).loc["q", "fair"]
    fair = volumes["q", "fair"]
    assert (row["median"], row.iqr) == pytest.approx(
        (fair.median(), fair.quantile(0.75) - fair.quantile(0.25))
    )
    assert (row.p_value, row["mark"]) == (
        pytest.approx(mannwhitneyu(fair, volumes["q", "good"]).pvalue),
        "worse",
    )


def test_maximised_results_and_a_users_own_indicator(common_store):
    def closest(front, reference):
        return np.linalg.norm(front, axis=1).min()

    options = {"problem_options": {"maximise": [1, 2]}, "indicators": ["IGD+", closest]}
    ranked = paretune.rank(results=made_up(["low", "high"]), **options, store=common_store)
    assert ranked.pairs.iloc[0].tolist()[:3] == ["high", "low", 1]
    assert {"igd_plus", "closest"} <= set(ranked.indicators)


@pytest.mark.reports
def test_a_report_of_thirty_players_with_awkward_names(common_store):
    names = [
        "<script>alert(1)</script>",
        "a & b",
        "_under_$x$",
        "Črepinšek",
        "=1+1",
        *(f"p{n}" for n in range(25)),
    ]
    ranked = paretune.rank(results=made_up(names, ["<i>"], runs=2), store=common_store)
    text = check_page(ranked.out / "report.html")
    assert all(name in text for name in names) and "too few runs" in text
    assert "'=1+1" in (ranked.out / "leaderboard.csv").read_text()


@pytest.mark.reports
def test_solve_and_front_agree_and_name_the_units(common_store):
    name = SETS["bundled"][0]
    exact, solved = (
        paretune.front(name, store=common_store),
        paretune.solve(name, 3000, 3, store=common_store),
    )
    assert exact.fronts.proven.all()
    assert moocore.epsilon_additive(exact.fronts[["f1", "f2"]], solved.fronts[["f1", "f2"]]) <= 0
    units = sorted(map(int, solved.fronts.solution[0].split()))
    assert units == list(range(1, len(units) + 1))
    for job in (exact, solved):
        assert job.orders[job.orders.choice == 1].unit.nunique() == len(units)
        assert "Test orders" in (text := check_page(job.out / "report.html"))
        choice = int(re.search(r"Above is choice (\d+)", job.finding)[1])
        assert job.overview.unit.tolist() == job.orders.unit[job.orders.choice == choice].tolist()
    assert f"Design {choice}, the knee" in text and "\n".join(solved.overview.unit) in text
