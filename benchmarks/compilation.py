"""What compiling adds to the first job of each command: its time with an empty cache, less its next time."""

import os
import tempfile

from benchmarks.command_inputs import TINY, write_sample, write_study
from benchmarks.commands import cli, in_new_folder
from benchmarks.harness import Row

LIMIT = 30


def jobs():
    """Short jobs that need every kernel of the command's defaults. rank, tune and set-size need solve's."""
    study = write_study(12)
    yield "solve", "solve", TINY
    yield (
        "solve, with a surrogate",
        "solve",
        {
            "problems": "zdt1",
            "optimiser": "surrogate_rvea",
            "optimiser.surrogate": "adaptive",  # It has more kernels than the default.
            "evaluations": 48,
            "runs": 2,
        },
    )
    tiny = {"problems": "zdt1", "evaluations": 300, "runs": 2}
    yield "solve, with nsga2", "solve", tiny | {"optimiser": "nsga2"}
    everything = {
        "optimiser": "moea",
        "problems": ["zdt1", "dtlz2", "wfg4"],
        "tuner": "random",
        "budget": 200,
    }
    yield "tune, with every part of moea", "tune", tiny | everything
    yield "front", "front", {"problems": "rich"}
    yield "features", "features", {"sample": write_sample(200)}
    yield "landscape", "landscape", {"problems": "bbob-biobj-1", "evaluations": 48}
    yield "analyse", "analyse", {"landscape": study, "epochs": 10, "features": ["nd_n", "plo_n"]}
    yield "predict", "predict", {"landscape": study, "resamples": 2, "trees": 5, "log_models": False}


def measure():
    with in_new_folder():
        for case, command, keys in jobs():
            with tempfile.TemporaryDirectory() as cache:
                environment = os.environ | {"NUMBA_CACHE_DIR": cache}
                first, second = (cli(command, keys | {"reuse": False}, env=environment)[0] for _ in range(2))
            yield Row(case, first - second, LIMIT, "the limit", "s")
