"""What is tuned, and how a returned configuration is judged."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from paretune import Moead, make_problem
from paretune.core.digests import derive_seed
from paretune.indicators.indicator import create_ensemble
from paretune.indicators.scorer import Played, Scorer
from paretune.installation.package import conf
from paretune.rating.games import placements
from paretune.rating.referee import own_frame
from paretune.tuning.spaces.choice import create_space

INDICATORS = ["igd_plus", "hypervolume", "r2", "spread", "epsilon"]
PANEL_SIZE, JUDGING_RUNS = 200, 10
BUDGETS = (100, 200, 400)


class Scenario(NamedTuple):
    space: str  # in conf/space
    evaluations: int
    tuned_on: tuple[str, ...]
    unseen: tuple[str, ...]
    least_population: int  # Short runs favour small populations, so 10 would put the optimum on the bound.


SCENARIOS = {
    "three": Scenario(
        "moead",
        2000,
        ("bcel", "jhotdraw", "mybatis", "ajhotdraw"),
        ("ajhsqldb", "jboss", "healthwatcher", "tollsystems"),
        least_population=10,
    ),
    "wide": Scenario(
        "moead_wide",
        2000,
        ("bcel", "jboss", "jhotdraw", "ajhsqldb"),
        ("ajhotdraw", "mybatis", "healthwatcher", "tollsystems"),
        least_population=2,
    ),
    "real": Scenario(
        "moead_real",
        1000,
        ("zdt1", "zdt4", "dtlz2", "wfg4"),
        ("zdt3", "dtlz1", "dtlz7", "wfg5"),
        least_population=2,
    ),
}


def _problem(name):
    sizes = {"zdt": {"dimension": 10}, "dtlz": {"dimension": 10, "objectives": 2}, "wfg": {"dimension": 10}}
    return make_problem(name, **sizes.get(name[:-1], {}))


def _kept(path, compute):
    """Arrays that are computed once per folder."""
    if not path.exists():
        np.savez(path, *compute())
    return list(np.load(path).values())


class Arena:
    """A scenario, ready to play. Its panel is random configurations with one run on every problem."""

    def __init__(self, name, scenario, folder):
        self.name, self.scenario = name, scenario
        self.optimiser = Moead()
        space = conf("space", scenario.space)
        space["parameters"]["population"]["range"][0] = scenario.least_population
        self.space = create_space(space, self.optimiser, Path)
        self.scorers = {p: self._scorer(_problem(p), folder) for p in scenario.tuned_on + scenario.unseen}
        self.panel = dict(zip(self.scorers, _kept(folder / f"panel-{name}.npz", self._panel), strict=True))

    def _scorer(self, problem, folder):
        (front,) = _kept(
            folder / f"front-{problem.name}.npz", lambda: [problem.known_front().front.objectives]
        )
        return Scorer(problem, create_ensemble(INDICATORS), own_frame(problem, front))

    def _panel(self):
        rng = np.random.default_rng(0)
        drawn = [self.space.decode(self.space.draw(rng)) for _ in range(PANEL_SIZE)]
        return [
            [self.play(c, problem, "panel", at).losses() for at, c in enumerate(drawn)]
            for problem in self.scorers
        ]

    def play(self, configuration, problem, *purpose):
        scorer, seed = self.scorers[problem], derive_seed(self.name, problem, *purpose)
        front = self.optimiser.having(configuration).run(scorer.problem, self.scenario.evaluations, seed)
        return Played(scorer, front)

    def cost(self, configuration, problem, *purpose):
        """The single score that peers minimise: the very figure that they are judged by, for one run."""
        losses = self.play(configuration, problem, *purpose).losses()
        return 1 - placements(losses[None], [self.panel[problem]]).item()

    def judge(self, configuration, repeat):
        """Win shares against the panel, on seeds that no tuner has seen."""
        shares, volume = {}, [INDICATORS.index("hypervolume")]
        for problem, panel in self.panel.items():
            runs = [self.play(configuration, problem, "judge", repeat, run) for run in range(JUDGING_RUNS)]
            losses = np.array([run.losses() for run in runs])
            by_volume = placements(losses[:, volume], [panel[:, volume]])
            shares[problem] = placements(losses, [panel]).mean(), by_volume.mean()
        groups = self.scenario.tuned_on, self.scenario.unseen
        figures = np.concatenate([np.mean([shares[p] for p in group], axis=0) for group in groups])
        return dict(zip(MEASURES, figures.round(4).tolist(), strict=True))


MEASURES = ("ensemble", "hypervolume", "unseen_ensemble", "unseen_hypervolume")
