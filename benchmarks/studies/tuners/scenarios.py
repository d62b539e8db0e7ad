"""What is tuned, and how a returned configuration is judged."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.studies.tuners.targets import PYGMO_SPACE, PygmoMoead, problem_named, reference_front
from paretune import Optimiser
from paretune.core.digests import derive_seed
from paretune.indicators.indicator import create_ensemble
from paretune.indicators.scorer import Played, Scorer
from paretune.installation.package import conf
from paretune.rating.games import placements
from paretune.rating.referee import own_frame
from paretune.tuning.spaces.choice import create_space

INDICATORS = ["igd_plus", "hypervolume", "r2", "spread", "epsilon"]
PANEL_SIZE, JUDGING_RUNS = 200, 10


class Scenario(NamedTuple):
    space: str  # in conf/space, or pygmo
    evaluations: int
    budget: int  # of the peers
    tuned_on: str
    unseen: str
    least_population: int = 10  # Short runs favour small populations, so 10 may put the optimum on the bound.

    @property
    def budgets(self):
        return self.budget // 4, self.budget // 2, self.budget


SCENARIOS = {
    "three": Scenario(
        "moead", 2000, 400, "bcel jhotdraw mybatis ajhotdraw", "ajhsqldb jboss healthwatcher tollsystems"
    ),
    "wide": Scenario(
        "moead_wide",
        2000,
        400,
        "bcel jboss jhotdraw ajhsqldb",
        "ajhotdraw mybatis healthwatcher tollsystems",
        2,
    ),
    "real": Scenario("moead_real", 1000, 400, "zdt1 zdt4 dtlz2 wfg4", "zdt3 dtlz1 dtlz7 wfg5", 2),
    "design": Scenario("moea", 1500, 800, "zdt1 dtlz1 wfg4 wfg6", "zdt3 dtlz7 wfg5 wfg8"),
    "orders": Scenario("moea", 1500, 800, "tour25 tour40 shop20 shop35", "tour30 tour50 shop25 shop45"),
    "pygmo": Scenario("pygmo", 2000, 400, "zdt1 zdt4 dtlz2 dtlz7", "zdt3 dtlz1 dtlz5 dtlz6"),
}
# Those on which race is designed. They share no problem with the ones above.
DEVELOPMENT = {
    "dev_three": Scenario("moead", 1000, 400, "system45 system80 system120", "system60 system100"),
    "dev_wide": Scenario(
        "moead_wide", 1000, 400, "system45 system80 system120 system150", "system60 system100", 2
    ),
    "dev_real": Scenario("moead_real", 1000, 400, "zdt2 zdt6 dtlz3 wfg7", "dtlz4 wfg9 wfg3", 2),
    "dev_design": Scenario("moea", 1000, 800, "zdt2 zdt6 dtlz4 wfg7", "dtlz3 wfg9 wfg3"),
    "dev_orders": Scenario("moea", 1000, 800, "site15 site25 site35", "site20 site30"),
}


def _kept(path, compute):
    """Arrays that are computed once per folder."""
    if not path.exists():
        np.savez(path, *compute())
    return list(np.load(path).values())


class Arena:
    """A scenario, ready to play. Its panel is random configurations with one run on every problem."""

    def __init__(self, name, scenario, folder):
        self.name, self.scenario = name, scenario
        self.problems, self.unseen = scenario.tuned_on.split(), scenario.unseen.split()
        self.scorers = {p: self._scorer(problem_named(p), folder) for p in self.problems + self.unseen}
        if scenario.space == "pygmo":
            self.optimiser, space = PygmoMoead(), PYGMO_SPACE
        else:
            self.optimiser = Optimiser.create({"kind": scenario.space.partition("_")[0]})
            space = conf("space", scenario.space)
            space["parameters"]["population"]["range"][0] = scenario.least_population
        problems = [self.scorers[p].problem for p in self.problems] if scenario.space == "moea" else []
        self.space = create_space(space, self.optimiser, Path, problems)
        self.default, _ = self.space.default(self.optimiser.own_defaults())
        self.panel = dict(zip(self.scorers, _kept(folder / f"panel-{name}.npz", self._panel), strict=True))

    def _scorer(self, problem, folder):
        (front,) = _kept(folder / f"front-{problem.name}.npz", lambda: [reference_front(problem)])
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
        groups = self.problems, self.unseen
        figures = np.concatenate([np.mean([shares[p] for p in group], axis=0) for group in groups])
        return dict(zip(MEASURES, figures.round(4).tolist(), strict=True))


MEASURES = ("ensemble", "hypervolume", "unseen_ensemble", "unseen_hypervolume")
