"""The files made of a costly problem's evaluations, whether or not its runs have finished."""

from collections.abc import Sequence

import pandas as pd

from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.io.evaluation_table import evaluations_table, reasons
from paretune.io.paths import file_stems
from paretune.jobs.designs import Fronts, best_designs, designs_of, knee_sentence, write_designs
from paretune.rating.contest import fronts_table
from paretune.report.evaluations import Evaluated
from paretune.report.solve import unscored_report
from paretune.runs.runner import Runner
from paretune.runs.saved_evaluations import SavedEvaluations
from paretune.workspace.output import Output

NONE_FEASIBLE = " No evaluation is feasible."


def evaluated_by(runner: Runner) -> list[Evaluated]:
    """For each problem that has any evaluations, in a job with one optimiser."""
    by_problem: dict[Problem, list[SavedEvaluations]] = {}
    for saved in runner.saving:
        by_problem.setdefault(saved.problem, []).append(saved)
    found = []
    for problem, runs in by_problem.items():
        journals = {run: saved.so_far() for run, saved in enumerate(runs, 1)}
        initial = max((initial for initial, _ in journals.values()), key=lambda one: len(one.X))
        if paid := {run: own for run, (_, own) in journals.items() if len(own.X)}:
            found.append(Evaluated(problem, _with_every_reason(initial), paid))
    return found


def _with_every_reason(evaluation: Evaluation) -> Evaluation:
    """A search's own initial evaluations may lack some, which would shift those that are joined to them."""
    return evaluation._replace(errors=tuple(reasons(evaluation)[~evaluation.succeeded]))


def write_evaluations(output: Output, evaluated: Sequence[Evaluated]) -> dict[str, pd.DataFrame]:
    """Write evaluations/<problem>.csv. In the tables that are returned, a vector is a list and not text."""
    tables = {}
    for one, stem in zip(evaluated, file_stems(one.problem.name for one in evaluated), strict=True):
        runs, numbers, every = one.together()
        leading = {"run": runs, "evaluation": numbers}
        output.table(f"evaluations/{stem}", evaluations_table(one.problem, every, leading, cells=True))
        tables[one.problem.name] = evaluations_table(one.problem, every, leading)
    return tables


def write_so_far(
    output: Output,
    evaluated: Sequence[Evaluated],
    fronts: Fronts,
    player: str,
    title: str,
    finding: str,
    *,
    stopped: bool,
) -> str:
    """The evaluations, their fronts, the designs on those and the page. Returns the whole finding."""
    write_evaluations(output, evaluated)
    table = fronts_table(
        (problem, player, run, front) for problem, runs in fronts.items() for run, front in runs.items()
    )
    output.table("fronts", table.assign(status="stopped") if stopped else table)
    write_designs(output, found := list(designs_of(fronts)))
    best = list(best_designs(fronts, found))
    if not best:
        finding += NONE_FEASIBLE
    elif len(evaluated) == 1:
        finding += knee_sentence(best[0])
    references = fronts_table((one.problem, "best found", 1, one.front) for one in best)
    output.report(lambda: unscored_report(title, finding, evaluated, best, table, references))
    return finding
