"""Each contestant starts from the default, and returns its recommendation after each of the budgets."""

import json
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import optuna

from paretune.tuning.head_start import HeadStart, History
from paretune.tuning.history import history_table
from paretune.tuning.search import TuningSearch
from paretune.tuning.tuners.tuner import Tuner

HERE = Path(__file__).parent
PLAN = {"population": 20, "generations": 10, "repetitions": 1}


def searched(kind, arena, problems, budget, seed, histories=()):
    """A tuner of the product, which sees only the games among its own runs."""
    tuner = Tuner.create({"kind": kind, **PLAN})
    start = HeadStart(arena.default, [] if kind == "race" else [arena.default], histories)
    scorers, rng = [arena.scorers[p] for p in problems], np.random.default_rng([seed, 1])
    search = TuningSearch(1, arena.space, scorers, budget, rng, start)
    for batch in tuner.search(search):
        for candidate, at in batch:
            whose, turn = candidate.number, len(candidate.played[at])
            candidate.played[at].append(
                arena.play(candidate.parameters, problems[at], kind, seed, whose, turn)
            )
        search.spent += len(batch)
        for candidate, _ in batch:
            candidate.runs_spent = candidate.runs_spent or search.spent
    return search


def own(kind, arena, budgets, seed, histories=()):
    """A smaller budget makes the same runs, so one search serves for all."""
    search = searched(kind, arena, arena.problems, max(budgets), seed, histories)
    return {
        budget: [lead for lead in search.leads if lead.runs_spent <= budget][-1].candidate.parameters
        for budget in budgets
    }


def warm(arena, budgets, seed):
    """race, after as long a search on the unseen problems. Only its shares on the others mean anything."""
    earlier = searched("race", arena, arena.unseen, max(budgets), 1000 + seed)
    table, tried = history_table([earlier]), [candidate.parameters for candidate in earlier.candidates]
    return own("race", arena, budgets, seed, [History(tried, table.panel_share.values, table.runs.values)])


def _suggest(trial, space):
    chosen = dict.fromkeys(space.names)
    for p in space.parameters:
        if p.is_active(chosen) and p.values:
            chosen[p.name] = trial.suggest_categorical(p.name, p.values)
        elif p.is_active(chosen):
            suggest = trial.suggest_int if p.type == "integer" else trial.suggest_float
            chosen[p.name] = suggest(p.name, *p.bounds(chosen), log=p.log)
    return chosen


def tpe(arena, budgets, seed):
    """Optuna's default sampler, one trial at a time. A trial is one run on every problem."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({name: value for name, value in arena.default.items() if value is not None})
    problems, recommended = arena.problems, {}

    def objective(trial):
        configuration = _suggest(trial, arena.space)
        return np.mean([arena.cost(configuration, p, "tpe", seed, trial.number) for p in problems])

    for budget in budgets:
        study.optimize(objective, n_trials=budget // len(problems) - len(study.trials))
        recommended[budget] = dict.fromkeys(arena.space.names) | study.best_params
    return recommended


def _configuration(space, words):
    given, chosen = dict(word.split("=") for word in words), dict.fromkeys(space.names)
    for p in space.parameters:
        if (text := given.get(p.name, "NA")) != "NA":
            number = int if p.type == "integer" else float
            chosen[p.name] = {str(level): level for level in p.values}[text] if p.values else number(text)
    return chosen


def _serve(command, arena, budget):
    """Play the runs that a peer's process asks for, and collect what it recommends."""
    recommended, spent = {}, 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONHASHSEED": "0"}  # SMAC3 repeats only with this.
    with subprocess.Popen([*map(str, command), *arena.problems], env=environment, **pipes) as peer:
        for line in peer.stdout:
            verb, subject, seed, *words = line.split()
            configuration = _configuration(arena.space, words)
            if verb == "run":
                print(arena.cost(configuration, subject, "peer", seed), file=peer.stdin, flush=True)
                spent += 1
            else:
                recommended[int(subject)] = configuration
    if peer.returncode or spent > budget:
        raise RuntimeError(f"{command[0]} ended with status {peer.returncode} after {spent} runs.")
    return recommended


def _irace_line(p):
    kind = p.type[0] + (",log" if p.log else "")
    domain = ", ".join(map(str, p.values or p.bounds({})))
    return f'{p.name} "" {kind} ({domain}){f" | {p.condition}" if p.condition else ""}\n'


def irace(arena, budgets, seed):
    """A budget that irace refuses as too small gets no recommendation."""
    recommended = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "parameters.txt").write_text("".join(map(_irace_line, arena.space.parameters)))
        default = ("NA" if value is None else str(value) for value in arena.default.values())
        Path(folder, "initial.txt").write_text(f"{' '.join(arena.default)}\n{' '.join(default)}\n")
        for budget in budgets:
            command = [os.environ.get("RSCRIPT", "Rscript"), HERE / "irace_peer.R", folder, budget, seed]
            recommended |= _serve(command, arena, budget)
    return recommended


def _activating(parameter, space):
    """Each parent's levels that make the parameter active. Every condition here is a union of those."""
    parents, unset = [p for p in space.parameters if p.name in parameter.needs()], dict.fromkeys(space.names)
    return {p.name: [v for v in p.values if parameter.is_active(unset | {p.name: v})] for p in parents}


def smac(arena, budgets, seed):
    parameters = json.dumps(
        [
            dict(p) | {"parents": _activating(p, arena.space), "default": arena.default[p.name]}
            for p in arena.space.parameters
        ]
    )
    python = os.environ.get("SMAC_PYTHON", "python")
    return _serve([python, HERE / "smac_peer.py", parameters, list(budgets), seed], arena, max(budgets))


CONTESTANTS = {
    "race": partial(own, "race"),
    "warm": warm,
    "jde": partial(own, "jde"),
    "random": partial(own, "random"),
    "tpe": tpe,
    "irace": irace,
    "smac": smac,
}
