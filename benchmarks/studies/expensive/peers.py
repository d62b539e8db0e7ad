"""The other optimisers. Each calls `trial.evaluate` until the budget is spent. Two need torch."""

import warnings
from itertools import product

import numpy as np

from paretune.core.front import Evaluation

FIRST_SAMPLE = 10  # Optuna's default, which BoTorch gets too


def random(trial):
    variables = trial.problem.variables
    shape = trial.budget, len(variables)
    coordinates = np.random.default_rng(trial.seed).uniform(
        variables.search_lower, variables.search_upper, shape
    )
    trial.evaluate(variables.from_search(coordinates))


def _optuna(trial, sampler, **keys):
    import optuna

    problem, variables = trial.problem, trial.problem.variables

    def suggest(asked, column):
        name, low, high = f"x{column}", variables.lower[column], variables.upper[column]
        if variables.types[column] == "real":
            return asked.suggest_float(name, low, high, log=bool(variables.is_log[column]))
        if variables.types[column] == "integer":
            return asked.suggest_int(name, int(low), int(high))
        return asked.suggest_categorical(name, range(int(high) + 1))

    def objectives(asked):
        evaluation = trial.evaluate([[suggest(asked, column) for column in range(len(variables))]])
        asked.set_user_attr("constraints", evaluation.G[0].tolist())
        return _failures_as_worst(trial)[-1].tolist()

    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    if problem.constraint_names:
        keys["constraints_func"] = lambda done: done.user_attrs["constraints"]
    sampler = getattr(optuna.samplers, sampler)(seed=trial.seed, **keys)
    study = optuna.create_study(directions=["minimize"] * problem.objectives, sampler=sampler)
    study.optimize(objectives, trial.budget)


def _failures_as_worst(trial):
    """Neither library learns from a failure, and would ask for it again. This is the usual remedy."""
    F = Evaluation.joined(trial.seen).F
    return np.where(np.isnan(F), np.fmax.reduce(F, axis=0), F)


def tpe(trial):
    _optuna(trial, "TPESampler")


def gp_sampler(trial):
    _optuna(trial, "GPSampler", deterministic_objective=not trial.problem.noisy)


def botorch(trial, samples=32, restarts=10, raw_samples=256, iterations=20, refit=5):
    """qLogNEHVI, which is told the reference point that it is judged by.

    Its tutorial has the settings 128, 10, 512 and 200, and refits the hyperparameters at every step.
    """
    import torch
    from botorch.acquisition.multi_objective.logei import qLogNoisyExpectedHypervolumeImprovement
    from botorch.acquisition.multi_objective.objective import IdentityMCMultiOutputObjective
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import MixedSingleTaskGP, SingleTaskGP
    from botorch.optim import optimize_acqf, optimize_acqf_mixed
    from botorch.sampling import SobolQMCNormalSampler
    from gpytorch.mlls import ExactMarginalLogLikelihood

    warnings.simplefilter("ignore")
    torch.manual_seed(trial.seed)
    variables, objectives = trial.problem.variables, trial.problem.objectives
    lower, width = variables.search_lower, variables.search_upper - variables.search_lower
    box = torch.tensor([[0.0], [1.0]], dtype=torch.double).repeat(1, len(lower))
    categories = np.flatnonzero(np.isin(variables.types, ["categorical", "binary"])).tolist()
    levels = [(np.arange(width[column]) + 0.5) / width[column] for column in categories]
    choices = [dict(zip(categories, one, strict=True)) for one in product(*levels)]

    def evaluate(unit):
        trial.evaluate(
            variables.from_search(lower + unit.double().numpy() * width).clip(
                variables.lower, variables.upper
            )
        )

    evaluate(torch.quasirandom.SobolEngine(len(lower), True, trial.seed).draw(FIRST_SAMPLE))
    fitted = {}
    for step in range(trial.budget - FIRST_SAMPLE):
        seen = Evaluation.joined(trial.seen)
        X = torch.tensor((variables.to_search(seen.X) - lower) / width)
        Y = torch.tensor(np.hstack([-_failures_as_worst(trial), seen.G]))
        model = MixedSingleTaskGP(X, Y, categories) if categories else SingleTaskGP(X, Y)
        if step % refit:
            model.load_state_dict(fitted, strict=False)
        else:
            fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
            fitted = {name: value.detach() for name, value in model.named_parameters()}
        acquisition = qLogNoisyExpectedHypervolumeImprovement(
            model,
            (-trial.reference).tolist(),
            X,
            SobolQMCNormalSampler(torch.Size([samples])),
            IdentityMCMultiOutputObjective(list(range(objectives))),
            [lambda Z, at=at: Z[..., at] for at in range(objectives, Y.shape[1])] or None,
            prune_baseline=True,
        )
        keys = {
            "q": 1,
            "num_restarts": restarts,
            "raw_samples": raw_samples,
            "options": {"maxiter": iterations},
        }
        if categories:  # Each of the ten combinations of levels is a start.
            keys |= {"num_restarts": 1, "raw_samples": raw_samples // 8, "fixed_features_list": choices}
        evaluate((optimize_acqf_mixed if categories else optimize_acqf)(acquisition, box, **keys)[0].detach())
