"""The section on every evaluation of a costly problem: how the front grew, and what failed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Array, Floats
from paretune.core.front import Evaluation, Front
from paretune.core.problem import Problem
from paretune.indicators.frame import Frame
from paretune.indicators.hypervolume import Hypervolume
from paretune.io.evaluation_table import brief, reasons, statuses
from paretune.report.page import Chart, Item, Section, Table, dispensable
from paretune.report.style import COLOURS, GREY, Look, add_legend, new_panels

PROBLEMS_DRAWN, OBJECTIVES_DRAWN, REASONS_SHOWN = 3, 5, 10
_MOST_MARKS = 100
_LOOKS = {
    "on the front": Look(COLOURS[0], "o", ""),
    "feasible": Look(COLOURS[5], ".", ""),
    "infeasible": Look(GREY, "+", ""),
    "failed": Look(COLOURS[1], "x", ""),
}


def feasible_front(evaluation: Evaluation) -> Front:
    feasible = evaluation.rows(statuses(evaluation) == "ok")
    return Front.of(feasible.F, feasible.X, feasible.G)


class Evaluated(NamedTuple):
    """All that is known of one problem.

    Attributes:
        initial: What its runs started from.
        runs: Each run's evaluations in order, by the run's number.
    """

    problem: Problem
    initial: Evaluation
    runs: Mapping[int, Evaluation]

    def together(self) -> tuple[Array, Array, Evaluation]:
        """Each evaluation's run, its number there from 1, and all of them. The initial ones are run 0."""
        parts = {0: self.initial, **self.runs}
        sizes = [len(part.X) for part in parts.values()]
        numbers = np.concatenate([np.arange(1, size + 1) for size in sizes])
        return np.repeat(list(parts), sizes), numbers, Evaluation.joined(list(parts.values()))

    def front(self, run: int, evaluations: int | None = None) -> Front:
        """Of all that a run knew, after so many of its evaluations."""
        return feasible_front(Evaluation.joined([self.initial, self.runs[run].rows(slice(evaluations))]))

    def growth(self) -> Iterator[tuple[Array, Floats]]:
        """For each run, counts of evaluations, and its share of the final front's hypervolume at each."""
        if not len(best := feasible_front(self.together()[2]).objectives):
            return
        frame = Frame.of_best_found(best)

        def volume(points: Floats) -> float:
            return Hypervolume().measure(frame.scale(points), points, frame.reference_point())

        whole = volume(best)
        for run, own in self.runs.items():
            marks = np.unique(np.linspace(0, len(own.X), _MOST_MARKS + 1).round().astype(int))
            yield marks, np.array([volume(self.front(run, mark).objectives) / whole for mark in marks])


@dispensable
def _course(evaluated: Evaluated, name: str) -> Chart:
    problem, (runs, numbers, every) = evaluated.problem, evaluated.together()
    names = problem.objective_names[:OBJECTIVES_DRAWN]
    figure, (first, *panels) = new_panels(["hypervolume", *names], sharex=True)
    for marks, shares in evaluated.growth():
        first.step(marks, shares, where="post", color=COLOURS[-1], linewidth=1.2)
    first.set(ylim=(-0.05, 1.05), ylabel="share of the final front's")
    first.xaxis.get_major_locator().set_params(integer=True)
    kinds, spent = statuses(every).astype(object), numbers * (runs > 0)
    feasible = np.flatnonzero(kinds == "ok")
    kinds[feasible] = "feasible"
    kinds[Front.of(every.F[feasible], feasible).solutions] = "on the front"
    shown = problem.as_shown(every.F)
    series = {kind: look for kind, look in _LOOKS.items() if kind in kinds}
    for kind, look in reversed(series.items()):
        own, style = kinds == kind, look._asdict() | {"markersize": 4}
        if kind == "failed":
            first.plot(spent[own], np.zeros(own.sum()), **style)
            continue
        for objective, panel in enumerate(panels):
            panel.plot(spent[own], shown[own, objective], **style)
    for objective, panel in enumerate(panels):
        panel.set_ylabel("more is better" if objective in problem.maximised else "less is better")
    figure.supxlabel("true evaluations", fontsize=9)
    add_legend(figure, series, lines=False)
    caption = (
        f"How the front of {problem.name} grew, and the objectives of each evaluation. While the hypervolume "
        "still rises, more evaluations are likely to pay."
    )
    return Chart(name, caption + " Initial evaluations are at 0." * bool(len(evaluated.initial.X)), figure)


def counts_table(evaluated: Sequence[Evaluated]) -> pd.DataFrame:
    rows = []
    for one in evaluated:
        every = one.together()[2]
        found = Counter(statuses(every).tolist())
        sizes = len(every.X), len(one.initial.X), found["ok"], found["infeasible"], found["failed"]
        rows.append((one.problem.name, *sizes, len(feasible_front(every).objectives)))
    columns = ["problem", "evaluations", "initial", "feasible", "infeasible", "failed", "on the front"]
    table = pd.DataFrame(rows, columns=columns)
    return table if table.initial.any() else table.drop(columns="initial")


def _reasons_table(evaluated: Sequence[Evaluated]) -> pd.DataFrame:
    found: Counter[tuple[str, str]] = Counter()
    for one in evaluated:
        every = one.together()[2]
        failed = reasons(every)[~every.succeeded]
        found.update((one.problem.name, brief(reason, one.problem) or "not given") for reason in failed)
    rows = [(problem, count, reason) for (problem, reason), count in found.most_common(REASONS_SHOWN)]
    return pd.DataFrame(rows, columns=["problem", "failed", "reason"])


def evaluations_section(evaluated: Sequence[Evaluated]) -> Section:
    items: list[Item] = [Table("evaluation_counts", "How the evaluations ended.", counts_table(evaluated))]
    drawn = [one for one in evaluated if one.together()[2].succeeded.any()][:PROBLEMS_DRAWN]
    items += [_course(one, f"evaluations_{number}") for number, one in enumerate(drawn, 1)]
    if len(failures := _reasons_table(evaluated)):
        items.append(Table("failure_reasons", "The most common reasons for a failure.", failures))
    text = (
        "The folder evaluations/ has every evaluation in order, with its variables, objectives and "
        "constraints, and the reason of each that failed."
    )
    return Section("Evaluations", text, items)
