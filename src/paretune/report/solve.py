"""What the page of `solve` has for choosing a design, and that page for fronts that are not scored."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from paretune.report.evaluations import Evaluated, evaluations_section
from paretune.report.explorer import MOST_PROBLEMS, BestDesigns, Explorer
from paretune.report.front_charts import front_charts
from paretune.report.page import Report, Section


def with_explorer(report: Report, problems: Sequence[BestDesigns]) -> Report:
    """The report, with these problems' designs as its first section."""
    if not problems:
        return report
    text = (
        "These are the designs of all runs that no other dominates. Point at one to see it, and click to "
        "keep it. Drag over a plot, or type a range, to filter them.\n\n"
        "The star is the knee: with each objective scaled from 0 at its best to 1 at its worst on this "
        "front, it has the least sum. Where the front does not bulge towards the best values, it is the most "
        "balanced design, whose worst scaled objective is least."
    )
    if any(best.front.constraints.size for best in problems):
        text += " A constraint's margin is how far its value is below 0, so at 0 the design is on the limit."
    if len(problems) > MOST_PROBLEMS:
        text += f" Only the first {MOST_PROBLEMS} problems are here; designs/ has them all."
    return replace(
        report, sections=[Section("Choosing a design", text, [Explorer(problems)]), *report.sections]
    )


def with_evaluations(report: Report, evaluated: Sequence[Evaluated]) -> Report:
    """The report, with these evaluations as its first section."""
    return (
        replace(report, sections=[evaluations_section(evaluated), *report.sections]) if evaluated else report
    )


def unscored_report(
    title: str,
    finding: str,
    evaluated: Sequence[Evaluated],
    best: Sequence[BestDesigns],
    fronts: pd.DataFrame,
    references: pd.DataFrame,
) -> Report:
    """`fronts` are those of one player's runs, and `references` their best, both as in fronts.csv."""
    problems, sections = [one.problem for one in best], []
    if problems:
        maximised = {problem.name: problem.maximised for problem in problems}
        names = {problem.name: problem.objective_names for problem in problems}
        charts = front_charts(fronts, fronts.player[:1].tolist(), references, maximised, names)
        sections = [Section("Fronts", "", charts)]
    return with_explorer(with_evaluations(Report(title, finding, sections), evaluated), best)
