"""The players of the adaptive study. Each gives the objectives of its evaluations, in order."""

import subprocess
import tempfile
from collections import deque
from pathlib import Path

import numpy as np

from paretune.installation.package import conf
from paretune.landscapes.features import PAPER_FEATURES, compute_features
from paretune.optimisers.optimiser import Optimiser
from paretune.surrogates.adaptive import Switching

CYCLES_PER_CHOICE = 8


class AtRandom(Switching):
    """The control: is it the evidence that helps, or merely the change?"""

    def evidence(self, column):
        return np.random.default_rng([self.size // CYCLES_PER_CHOICE, column]).random(len(self.candidates))

    def fit(self, points, values):
        self.size = len(points)
        super().fit(points, values)


class ByFeatures(Switching):
    """Prefers the candidate whose landscape over the recent, unseen points has the truest features."""

    def __init__(self, *settings):
        super().__init__(*settings)
        self.recent, self.scores = deque(maxlen=2 * self.window), None

    def fit(self, points, values):
        if self.switches:
            predicted = [model.predict(points[-1:])[0] for model in self.candidates.values()]
            self.recent.append([values[-1], *predicted])
        if len(self.recent) >= self.window and len(points) % CYCLES_PER_CHOICE == 0:
            landscapes = np.transpose(self.recent, (1, 0, 2))
            found = [compute_features(points[-len(self.recent) :], own, scale=False) for own in landscapes]
            true, *modelled = np.array([[features[name] for name in PAPER_FEATURES] for features in found])
            self.scores = -np.nanmean(
                np.abs(modelled - true) / (np.abs(modelled) + np.abs(true) + 1e-12), axis=1
            )
        super().fit(points, values)

    def evidence(self, column):
        return self.scores


def ours(surrogate="adaptive", infill=None, switching=None):
    def play(problem, evaluations, seed):
        optimiser = Optimiser.create({"kind": "surrogate_rvea", "surrogate": surrogate, "infill": infill})
        search = optimiser.new_search(problem, evaluations, seed)
        if switching:
            search.model = switching(search.model.candidates, search.model.window, search.model.margin)
        while len(search.archive) < evaluations:
            points = search.propose(1)
            search.tell(problem.evaluate_batch(points))
        return search.archive.targets()

    return play


def nsga2(problem, evaluations, seed):
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    seen = []

    class Recorded(Problem):
        def _evaluate(self, points, out, *_, **__):
            out["F"] = problem.evaluate(points)[0]
            seen.append(out["F"].copy())

    recorded = Recorded(n_var=len(problem.lower), n_obj=2, xl=problem.lower, xu=problem.upper)
    minimize(
        recorded,
        NSGA2(conf("optimiser", "surrogate_rvea")["population"]),
        ("n_evals", evaluations),
        seed=seed,
    )
    return np.vstack(seen)[:evaluations]


def tpe(problem, evaluations, seed):
    import optuna

    def objectives(trial):
        bounds = enumerate(zip(problem.lower, problem.upper, strict=True))
        point = [trial.suggest_float(f"x{index}", *pair) for index, pair in bounds]
        return problem.evaluate(np.array([point]))[0][0].tolist()

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(directions=["minimize"] * 2, sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objectives, evaluations)
    return np.array([trial.values for trial in study.trials])


def pysamoo(python):
    def play(problem, evaluations, seed):
        with tempfile.TemporaryDirectory() as folder:
            script, file = Path(__file__).with_name("adaptive_peer.py"), Path(folder, "objectives")
            numbers = map(str, (problem.function, evaluations, seed))
            subprocess.run([python, script, *numbers, file], check=True, stdout=subprocess.DEVNULL)
            return np.loadtxt(file)

    return play


ABLATION = {
    "adaptive, better_half": ours(infill="better_half"),
    "lr_knn, gain": ours("lr_knn", "gain"),
    "rbf, gain": ours("rbf", "gain"),
    "log_rbf, gain": ours({"kind": "rbf", "logarithm": True}, "gain"),
    "switching at random": ours(switching=AtRandom),
    "switching by features": ours(switching=ByFeatures),
}
