"""Made-up studies with known answers."""

from pathlib import Path

import numpy as np
import pandas as pd

from paretune.io.tables import write_table

NAMES = ["f_cor", "dist_x_avg", "dist_f_max", "nd_n", "plo_n", "length_aws", "rank_avg"]
PLANS = {"knn": (256, 512), "idwr": (256, 512), "kriging": (256,)}


def made_up_tables(problems=55, plans=PLANS, runs=1):
    """Features are noise, except as follows.

    A problem's ease decides its hypervolume, and shows in its true nd_n. idwr scores nothing. Static samples
    have a larger dist_x_avg, which true and surrogate landscapes share. knn overstates plo_n.
    dist_f_max spans 20 orders of magnitude.
    """
    rng = np.random.default_rng(0)
    features, performance = [], []

    def noise(**planted):
        return (
            dict(zip(NAMES, rng.random(len(NAMES)), strict=True))
            | {"dist_f_max": 1e20 ** rng.random()}
            | planted
        )

    for number, ease in enumerate(rng.random(problems), 1):
        for run in range(1, runs + 1):
            keys = {"problem": f"bbob-biobj-{number}", "surrogate": None, "run": run, "evaluations": 0}
            features.append(keys | {"landscape": "static"} | noise(dist_x_avg=2 + rng.random()))
            for surrogate, checkpoints in plans.items():
                for evaluations in checkpoints:
                    keys |= {"surrogate": surrogate, "evaluations": evaluations}
                    true = noise(nd_n=ease + rng.normal(0, 0.02))
                    seen = noise(dist_x_avg=true["dist_x_avg"])
                    seen["plo_n"] = true["plo_n"] + 1 if surrogate == "knn" else seen["plo_n"]
                    features += [
                        keys | {"landscape": "true"} | true,
                        keys | {"landscape": "surrogate"} | seen,
                    ]
                    volume = 0.0 if surrogate == "idwr" else ease * evaluations / 512
                    performance.append(
                        keys | {"hypervolume": volume, "distance": 0 if volume else 1e3 / evaluations}
                    )
    return pd.DataFrame(features), pd.DataFrame(performance)


def write_study(folder, features, performance):
    write_table(features, Path(folder, "features.csv"))
    write_table(performance, Path(folder, "performance.csv"))
    return Path(folder)
