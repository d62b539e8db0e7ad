"""What the default checkpoints add to a whole `solve`, and to its runs alone."""

import contextlib
import tempfile
from collections.abc import Iterator
from functools import partial

import paretune
from benchmarks.harness import Row, cpu_seconds, run_process
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.rating.rules import checkpoints_of

EVALUATIONS = 25_000
CASES = [("nsga2", "zdt1"), ("moead", "dtlz2"), ("moead", "rich")]
WITHOUT = "checkpoints=false"


def _runs(kind: str, name: str, checkpoints: tuple[int, ...]) -> None:
    optimiser, problem = Optimiser.create(kind), paretune.make_problem(name)
    for seed in range(10):
        loop = Loop(problem, EVALUATIONS, None, checkpoints)
        loop.progress(optimiser.drive(loop, seed))


def measure() -> Iterator[Row]:
    for kind, name in CASES:
        stops = checkpoints_of(True, EVALUATIONS)[:-1]
        seconds = cpu_seconds(partial(_runs, kind, name, stops), partial(_runs, kind, name, ()))
        yield Row(f"10 runs of {kind} on {name}", *seconds, WITHOUT)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for (kind, name), runs in [(CASES[0], 15), *((case, 200) for case in CASES)]:
            keys = {"optimiser": kind, "problems": name, "evaluations": EVALUATIONS, "runs": runs}
            keys |= {"reuse": False, "workers": 1}
            solves = (partial(paretune.solve, **keys, checkpoints=wanted) for wanted in (True, False))
            yield Row(f"solve(): {runs} runs of {kind} on {name}", *cpu_seconds(*solves), WITHOUT)
        command = "-m", "paretune", "solve", "problems=zdt1", f"evaluations={EVALUATIONS}", "reuse=false"
        timed = [[run_process(*command, *more, cwd=folder)[0] for more in ((), (WITHOUT,))] for _ in range(3)]
        yield Row(
            "paretune solve: 15 runs of moead on zdt1", *map(min, zip(*timed, strict=True)), WITHOUT, "s"
        )
