"""What the run store, a second worker and the adapters cost."""

import shlex
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize

from benchmarks.harness import Row, wall_seconds
from paretune.core.digests import digest
from paretune.optimisers.choice import create_optimiser
from paretune.problems.catalogue import Catalogue
from paretune.problems.own import Instance
from paretune.runs.executors.local import LocalPool
from paretune.runs.optimiser_runs import Player, Run, fronts_of
from paretune.runs.progress import Progress
from paretune.runs.runner import Runner
from paretune.runs.store import Entry, RunStore, pack, serialise


def runs_of(optimiser, problems, evaluations, seeds):
    player = Player.of("player", create_optimiser(optimiser, None))
    return [Run(player, problem, evaluations, seed) for seed in range(seeds) for problem in problems]


def through_runner(runs, workers=1):
    """Seconds for the runs, with storing, once the workers are up."""
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(
            RunStore(Path(folder)), partial(LocalPool, workers), workers, Progress("", 0), reuse=True
        )
        with closing(runner):
            fronts_of([runs[0]._replace(seed=10**6 + worker) for worker in range(workers)], runner)
            return wall_seconds(partial(fronts_of, runs, runner))


def directly(runs):
    return wall_seconds(lambda: [run.player.optimiser.run(*run[1:4]) for run in runs])


def best_of_three(*measures):
    return map(min, zip(*([measure() for measure in measures] for _ in range(3)), strict=True))


def store_sizes():
    packed = pack(serialise({"objectives": [[1.0, 2.0]] * 20}))

    def answer(folder, size):
        with closing(RunStore(folder)) as store:
            assert all(store.get(digest(number * size // 1000)) for number in range(1000))

    with tempfile.TemporaryDirectory() as root:
        for size in (500_000, 1000):
            with closing(RunStore(Path(root, str(size)))) as store:
                store.put([Entry(digest(number), None, packed) for number in range(size)])
        times = best_of_three(
            *(partial(wall_seconds, partial(answer, Path(root, str(n)), n)) for n in (500_000, 1000))
        )
    yield Row("Open a store of 500,000 runs, and get 1000", *times, "a store of 1000", "s")


def measure():
    catalogue = Catalogue(Path, False, False)
    runs = runs_of("moead", catalogue.resolve("bundled", {}), 60_000, 30)
    bare, one, two = best_of_three(
        partial(directly, runs), partial(through_runner, runs), partial(through_runner, runs, 2)
    )
    yield Row("180 default runs, keyed and stored", one, bare, "the runs alone", "s")
    yield Row("The same on two workers", two, one, "one worker", "s")
    yield from store_sizes()

    (zdt1,) = catalogue.resolve("zdt1", {})
    runs = runs_of({"kind": "pymoo", "algorithm": "nsga2"}, [zdt1], 5000, 5)
    plain = partial(
        wall_seconds, lambda: [minimize(zdt1.original, NSGA2(), ("n_eval", 5000), seed=r.seed) for r in runs]
    )
    yield Row(
        "Five runs of NSGA-II on ZDT1",
        *best_of_three(partial(through_runner, runs), plain),
        "pymoo itself",
        "s",
    )

    program = [sys.executable, "-S", "-c", "print(1, 2)"]
    runs = runs_of({"kind": "command", "command": f"{shlex.join(program)} {{seed}}"}, [Instance("p")], 1, 100)
    plain = partial(
        wall_seconds, lambda: [subprocess.run(program, capture_output=True, check=True) for _ in runs]
    )
    times = best_of_three(partial(through_runner, runs), plain)
    yield Row("One run of a program", *(10 * seconds for seconds in times), "subprocess.run", "ms")
