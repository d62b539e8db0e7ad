"""The contract of every tuner, on a noisy target whose best configuration is known."""

import itertools
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from paretune import InputError
from paretune.indicators.indicator import create_ensemble
from paretune.installation.package import choices
from paretune.optimisers.choice import create_optimiser
from paretune.optimisers.function import Function
from paretune.problems.own import Instance
from paretune.rating.referee import Referee
from paretune.runs.executors.local import LocalPool
from paretune.runs.progress import Progress
from paretune.runs.runner import Runner
from paretune.runs.store import RunStore
from paretune.tuning import history
from paretune.tuning.head_start import HeadStart
from paretune.tuning.importance import importance_table
from paretune.tuning.spaces.choice import create_space
from paretune.tuning.tuners.jde import Genes, trial_genes
from paretune.tuning.tuners.tuner import Tuner
from paretune.tuning.tuning import Target, Tuning

SPACE = {
    "parameters": {
        "rate": [0.0, 1.0],
        "size": {"type": "integer", "range": [1, 100], "log": True},
        "mode": ["plain", "rich", "broken"],
        "depth": {"type": "ordinal", "values": [1, 2, 4], "condition": "mode == 'rich'"},
    },
    "forbidden": ["rate > 0.9 & size > 50"],
}


def gap(rate, size, mode, depth=None):
    return abs(rate - 0.3) + abs(np.log10(size) - 1) / 2 + (0.3 if mode == "plain" else 0.05 * abs(depth - 2))


def target(problem, evaluations, seed, rate, size, mode, depth=None):
    assert (depth is None) == (mode != "rich")
    if mode == "broken":
        raise RuntimeError("broken")
    return (
        np.array([[0, 1], [1, 0]])
        + gap(rate, size, mode, depth)
        + np.random.default_rng(seed).normal(0, 0.02)
    )


@pytest.fixture(autouse=True)
def in_threads(monkeypatch):
    monkeypatch.setattr(Function, "needs_process", lambda *_: False)


def tuner_of(kind, **plan):
    return Tuner.create({"kind": kind, "population": 10, "generations": 3, "repetitions": 2} | plan)


def tuned(kind, budget, workers=1, seed=0, initial=(), function=target):
    optimiser, tuner = create_optimiser(function, None), tuner_of(kind, repetitions=1)
    problems = [Instance("p"), Instance("q")]
    runner = Runner(
        RunStore(Path("store")), lambda: LocalPool(workers), workers, Progress("", 0), reuse=False
    )
    with closing(runner):
        referee = Referee(problems, create_ensemble(["igd_plus", "epsilon"]), {}, runner)
        goal = Target(optimiser, create_space(SPACE, optimiser, Path), 1, HeadStart(initial=initial))
        tuning = Tuning(goal, problems, tuner, tuner.plan(budget, 2, 5), referee, seed)
        tuning.search()
    assert not [failure for _, failure in runner.failures.values() if "broken" not in failure.message]
    return tuning, runner


@pytest.mark.parametrize("kind", choices("tuner"))
def test_a_tuner_finds_a_good_allowed_configuration_within_its_budget(kind):
    tuning, runner = tuned(kind, 321)
    assert 280 <= runner.asked <= 301
    (search,), (winner,) = tuning.searches, tuning.finalists().values()
    assert all(search.space.allows(candidate.parameters) for candidate in search.candidates)
    assert gap(**winner) < 0.25  # Fewer than one random configuration in twenty is as good.
    table = history.history_table([search])
    assert table.runs.sum() == runner.asked
    assert history.leaders_table([search], table).panel_share.iloc[-1] > 0.8
    assert set(history.tournaments_table([search]).candidate) <= set(table.candidate)
    assert importance_table([search]).parameter.iloc[-1] == "depth"


@pytest.mark.parametrize("kind", choices("tuner"))
def test_a_tuner_follows_its_seed_and_not_the_workers(kind):
    one, three, other = (
        history.history_table(tuned(kind, 70, *how)[0].searches) for how in ((1, 0), (3, 0), (1, 1))
    )
    assert one.equals(three) and not one.equals(other)


@pytest.mark.parametrize("kind", choices("tuner"))
def test_only_a_budget_below_one_population_is_refused(kind):
    assert tuned(kind, 20)[1].asked + tuner_of(kind).plan(20, 2, 5).runs_to_choose <= 20
    with pytest.raises(InputError, match="at least 20"):
        tuner_of(kind).plan(19, 2, 5)
    assert tuner_of(kind).plan(None, 2, 5).runs == 2 * (10 * 4 * 2) + 3 * 5 * 2


@pytest.mark.parametrize("kind", choices("tuner"))
def test_a_tuner_returns_the_optimum_if_it_is_given_and_does_not_count_it_as_random(kind):
    optimum = {"rate": 0.3, "size": 10, "mode": "rich", "depth": 2}
    tuning, _ = tuned(kind, 26, initial=[optimum])
    assert list(tuning.finalists().values()) == [optimum]
    assert optimum not in [candidate.parameters for candidate in history.panel_of(tuning.searches)]


_started, _went_on = itertools.count(1), threading.Event()


def with_one_slow_run(problem, evaluations, seed, rate, size, mode, depth=None):
    """The 18th run ends only once the 22nd has begun, which is after two more looks at the evidence."""
    if (number := next(_started)) == 22:
        _went_on.set()
    assert number != 18 or _went_on.wait(20)
    return target(problem, evaluations, seed, rate, size, mode, depth)


def test_race_goes_on_proposing_while_a_slow_run_is_out_and_makes_the_same_search():
    slow, usual = tuned("race", 50, 8, function=with_one_slow_run), tuned("race", 50)
    assert history.history_table(slow[0].searches).equals(history.history_table(usual[0].searches))
    assert slow[1].executed == slow[1].asked


def test_jde_drops_repetitions_before_generations():
    plans = [tuner_of("jde").plan(budget, 2, 5) for budget in (190, 189, 50)]
    assert [(*plan[:3], plan.runs) for plan in plans] == [(2, 80, 5, 190), (1, 169, 5, 189), (1, 42, 2, 50)]


def test_jde_redraws_a_tenth_of_its_controls_and_always_crosses_one_gene():
    rng = np.random.default_rng(0)
    population = [Genes(0.4 + rng.random(4) / 5, 0.5, 0.0) for _ in range(5)]
    trials = [trial_genes(population, 0, rng) for _ in range(2000)]
    assert np.mean([[t.f != 0.5, t.cr != 0] for t in trials], axis=0) == pytest.approx([0.1, 0.1], abs=0.025)
    assert {(t.point != population[0].point).sum() for t in trials if t.cr == 0} == {1}


def test_a_jde_trial_replaces_its_parent_only_with_a_higher_rating():
    (search,) = tuned("jde", 120)[0].searches
    population, checked = None, 0
    for at, tournament in enumerate(search.tournaments):
        if tournament.purpose == "trial" and search.tournaments[at - 1].purpose == "population":
            population, trials = search.tournaments[at - 1], search.tournaments[at : at + 10]
            expected = [
                trial.players[seat]
                if trial.ratings[seat] > population.ratings[seat] + 1e-9
                else population.players[seat]
                for seat, trial in enumerate(trials)
            ]
            checked += expected != population.players
            assert expected == population.players or search.tournaments[at + 10].players == expected
    assert checked >= 2
