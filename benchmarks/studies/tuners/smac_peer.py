"""python smac_peer.py PARAMETERS BUDGETS SEED PROBLEM...

SMAC3's facade for algorithm configuration, with its default settings. It runs in SMAC3's own environment,
asks for each run on stdout, and reads the cost from stdin.
"""

import json
import sys
import tempfile
from pathlib import Path

from ConfigSpace import Categorical, ConfigurationSpace, Float, InCondition, Integer, OrConjunction
from smac import AlgorithmConfigurationFacade, Scenario
from smac.runhistory import TrialValue


def space_of(parameters, seed):
    space = ConfigurationSpace(seed=seed)
    for p in parameters:
        if p["values"]:
            default = str(p["values"][0] if p["default"] is None else p["default"])
            space.add(Categorical(p["name"], list(map(str, p["values"])), default=default))
        else:
            kind, number = (Integer, int) if p["type"] == "integer" else (Float, float)
            space.add(kind(p["name"], tuple(map(number, p["range"])), log=p["log"], default=p["default"]))
        either = [InCondition(space[p["name"]], space[name], levels) for name, levels in p["parents"].items()]
        if either:
            space.add(OrConjunction(*either) if either[1:] else either[0])
    return space


def say(*words, configuration):
    print(*words, *(f"{name}={value}" for name, value in configuration.items()), flush=True)


def main(parameters, budgets, seed, *problems):
    budgets = json.loads(budgets)
    with tempfile.TemporaryDirectory() as folder:
        scenario = Scenario(
            space_of(json.loads(parameters), int(seed)),
            output_directory=Path(folder),
            n_trials=max(budgets),
            instances=list(problems),
            instance_features={p: [float(p == other) for other in problems] for p in problems},
            seed=int(seed),
        )
        model = AlgorithmConfigurationFacade.get_model(scenario)
        # The same trees, without the time that it takes to clear memory for a million leaves each.
        model._rf_opts |= {"max_leaf_nodes": 2 * max(budgets), "n_jobs": 1}
        smac = AlgorithmConfigurationFacade(
            scenario, lambda config, instance, seed: 0, model=model, logging_level=False
        )
        for spent in range(1, max(budgets) + 1):
            trial = smac.ask()
            say("run", trial.instance, trial.seed, configuration=trial.config)
            smac.tell(trial, TrialValue(float(input())), save=False)
            if spent in budgets:
                say("best", spent, "-", configuration=smac.intensifier.get_incumbent())


if __name__ == "__main__":
    main(*sys.argv[1:])
