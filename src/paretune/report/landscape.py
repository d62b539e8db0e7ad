"""The report of `paretune landscape`: how far each surrogate got, and what it saw on the way."""

import pandas as pd

from paretune.landscapes.study import Study
from paretune.report.cells import cell_text, counted
from paretune.report.courses import courses_chart, fit_axes, surrogate_looks
from paretune.report.page import Chart, Report, Section, Table, dispensable
from paretune.report.style import add_legend, new_panels
from paretune.report.switches import switches_section

_FEATURES_SHOWN = ("f_cor", "nd_n", "plo_n", "length_aws", "dist_x_avg", "dist_f_cor_neig")
_INFILLS = {
    "better_half": "at random from the better half of the predictions",
    "gain": "by the hypervolume that they were predicted to add",
    "expected_gain": "by the hypervolume that they were expected to add, given the models' doubt",
}
_MEASURES = ["hypervolume", "distance"]


def _standings(study: Study) -> pd.DataFrame:
    final = study.final_performance()
    standings = (
        final.assign(scoring=final["hypervolume"] > 0)
        .groupby("surrogate", sort=False)
        .agg(
            evaluations=("evaluations", "max"),
            hypervolume=("hypervolume", "median"),
            distance=("distance", "median"),
            problems_above_0=("scoring", "sum"),
        )
    )
    return standings.sort_values(_MEASURES, ascending=[False, True], kind="stable").reset_index()


def _finding(standings: pd.DataFrame, problems: int) -> str:
    best = standings.iloc[0]
    when = f"After {best['evaluations']} evaluations on {counted(problems, 'problem')}"
    if pd.isna(best["hypervolume"]):
        return f"{when}, there are features but no hypervolume, which needs an ideal and a nadir point."
    if best["hypervolume"] > 0:
        rank = "the highest median hypervolume," if len(standings) > 1 else "a median hypervolume of"
        return f"{when}, {best['surrogate']} has {rank} {cell_text(best['hypervolume'])}."
    return (
        f"{when}, the median hypervolume is still 0, as it is until a point dominates the nadir. "
        f"The nearest is {best['surrogate']}, at a median distance of {cell_text(best['distance'])}."
    )


@dispensable
def _progress_chart(study: Study) -> Chart:
    medians = study.performance.groupby(["surrogate", "evaluations"])[_MEASURES].median().reset_index()
    series = surrogate_looks(study)
    figure, panels = new_panels(["hypervolume (higher is better)", "distance (lower is better)"])
    for panel, measure in zip(panels, _MEASURES, strict=True):
        for name, course in medians.groupby("surrogate"):
            every = max(1, len(course) // 8)
            panel.plot(
                course["evaluations"],
                course[measure],
                markevery=every,
                markersize=5,
                **series[name]._asdict(),
            )
        fit_axes(panel, medians[measure])
        panel.set_xlabel("true evaluations")
    if not (medians["hypervolume"] > 0).any():
        panels[0].set_ylim(-0.05, 1)
    add_legend(figure, series)
    return Chart("progress", "Progress, as medians over the problems.", figure)


def _performance_section(study: Study, standings: pd.DataFrame) -> Section:
    by_problem = study.final_performance().drop(columns="evaluations")
    return Section(
        "Performance",
        "Objectives are scaled by the ideal and nadir points. The hypervolume is that of all truly evaluated "
        "points, up to the nadir. The distance is from the nearest of them to that box, so it shows progress "
        "while the hypervolume is 0.\n\n"
        "These medians describe the runs and test nothing. To test whether one "
        "surrogate beats another, let them play in paretune rank.",
        [
            Table("surrogates", "Medians over the problems at the end of the runs.", standings),
            _progress_chart(study),
            Table("final_performance", "Medians over the repeats at the end of the runs.", by_problem),
        ],
    )


def landscape_report(
    features: pd.DataFrame, performance: pd.DataFrame, infill: str, switches: pd.DataFrame | None = None
) -> Report:
    """From the tables features.csv, progress.csv and switches.csv. Only `performance` must have rows."""
    study = Study.of(features, performance)
    standings = _standings(study)
    sections = [_performance_section(study, standings)]
    shown = [name for name in _FEATURES_SHOWN if name in study.features]
    if shown and study.checkpoints():
        text = "paretune analyse tests and maps the features. paretune predict models performance from them."
        sections.append(Section("Landscapes", text, [courses_chart(study, shown, columns=3)]))
    if switches is not None and len(switches):
        sections.append(switches_section(switches, performance, list(surrogate_looks(study))))
    finding = _finding(standings, study.performance["problem"].nunique())
    finding += f" Every search chose its points by the infill {infill}: {_INFILLS[infill]}."
    return Report("Surrogate-assisted search", finding, sections)
