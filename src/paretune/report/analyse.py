"""The report of `paretune analyse`."""

import pandas as pd

from paretune.landscapes.comparisons import (
    DIFFERENT,
    MISSING,
    STATIC_TEMPORAL,
    TOO_FEW,
    TRUE_SURROGATE,
    count_differences,
    pooled_surrogates,
)
from paretune.landscapes.maps import FEWEST_POINTS, incomplete_features
from paretune.landscapes.study import Study
from paretune.report.cells import counted
from paretune.report.courses import courses_chart, surrogate_looks
from paretune.report.heat_maps import heat_map
from paretune.report.maps import static_temporal_map, true_surrogate_map
from paretune.report.page import Chart, Gap, Report, Section, Table
from paretune.report.style import DIVERGING

_MOST_COURSES = 52
_VERDICTS = "Black: the feature differs. Grey: no evidence that it does. A cross: not tested."


def _grid(tests: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    rows = (tests["surrogate"] + " at " + tests["evaluations"].astype("str")).str.strip()
    cells = pd.DataFrame({"row": rows, "feature": tests["feature"], "value": values})
    return cells.pivot(index="row", columns="feature", values="value").loc[
        rows.unique(), tests["feature"].unique()
    ]


def _verdict_charts(name: str, tests: pd.DataFrame) -> list[Chart | Gap]:
    if tests["p_value"].isna().all():
        return []
    different = (tests["verdict"] == DIFFERENT).astype(float).where(tests["p_value"].notna())
    return [Chart(name, _VERDICTS, heat_map(_grid(tests, different)))]


def _untested(tests: pd.DataFrame) -> str:
    text = ""
    if len(few := tests[tests["verdict"] == TOO_FEW]):
        text += (
            f"\n\n{len(few)} of these tests are left out. With {counted(few['problems'].max(), 'problem')}, "
            "no outcome could be significant after the correction. Run more problems; 20 are nearly always "
            "enough."
        )
    if len(missing := tests[tests["verdict"] == MISSING]):
        text += (
            f"\n\nMissing values rule out {counted(len(missing), 'test')}, "
            f"of these features: {', '.join(missing['feature'].unique())}."
        )
    return text


def _static_section(study: Study, tests: pd.DataFrame, alpha: float) -> Section:
    title = "Static against temporal"
    if tests.empty:
        return Section(
            title, "This needs static samples and true landscapes of the same problems. There are none."
        )
    text = (
        "Does the search see what a Latin hypercube shows? The true features of the runs with "
        f"{', '.join(pooled_surrogates(study))} are pooled, and compared with the static ones by "
        f"Mann-Whitney tests, at {alpha:g} after Bonferroni's correction for {counted(len(tests), 'test')}."
    )
    return Section(title, text + _untested(tests), _verdict_charts("static_temporal", tests))


def _surrogate_section(tests: pd.DataFrame, counts: pd.DataFrame, alpha: float) -> Section:
    title = "True against surrogate"
    if tests.empty:
        return Section(
            title, "This needs both the true and the surrogate landscape of a sample. None has both."
        )
    text = (
        "Does the surrogate show the landscape that is there? Both are measured on the same points, and "
        f"compared by Wilcoxon tests, at {alpha:g} after Bonferroni's correction for "
        f"{counted(len(tests), 'test')}."
    )
    items: list[Chart | Gap | Table] = [*_verdict_charts("true_surrogate", tests)]
    if items:
        caption = (
            "How many features were tested at each of a surrogate's checkpoints, and differ at all of "
            "them or at none. "
            "Counts over different numbers of checkpoints don't compare."
        )
        items.insert(0, Table("differences", caption, counts.drop(columns="comparison")))
    effects = {
        "correlation": "Spearman's correlation of the true and the surrogate feature, over the problems.",
        "median_difference": "The true median less the surrogate's, with features as ranks from 0 to 1.",
    }
    for name, caption in effects.items():
        if tests[name].notna().any():
            items.append(
                Chart(
                    name,
                    caption,
                    heat_map(_grid(tests, tests[name]), DIVERGING, (-1, 1), name.replace("_", " ")),
                )
            )
    return Section(title, text + _untested(tests), items)


def _maps_section(study: Study, embedding: pd.DataFrame) -> Section:
    static, dynamic = (embedding[embedding["map"] == name] for name in (STATIC_TEMPORAL, TRUE_SURROGATE))
    charts = [static_temporal_map(static)] if len(static) else []
    charts += [true_surrogate_map(dynamic, surrogate_looks(study))] if len(dynamic) else []
    text = (
        "Each feature enters as its rank, so all count alike. Only nearness has meaning, and the axes have "
        "none."
    )
    if len(charts) < 2:
        text = (
            f"{text if charts else ''} A map needs {FEWEST_POINTS} samples at once, and a feature that all "
            "have."
        )
    if charts and (mapped := embedding["problem"].nunique()) < len(study.problems):
        text += f" The maps show {mapped} of the {len(study.problems)} problems."
    if dropped := incomplete_features(study):
        text += f"\n\nDropped for missing values: {', '.join(dropped)}."
    return Section("Maps", text, charts)


def _at_each(checkpoints: int) -> str:
    return {1: "at the only checkpoint", 2: "at both checkpoints"}.get(
        checkpoints, f"at all {checkpoints} checkpoints"
    )


def _finding(study: Study, counts: pd.DataFrame) -> str:
    tested = counts[counts["tested"] > 0]
    problems = counted(len(study.problems), "problem")
    if tested.empty:
        return (
            f"This study of {problems} is too small, or lacks the samples, for any test. The sections say "
            "why."
        )
    parts = [
        f"{row.always_different} of {row.tested} features differ between static and temporal samples "
        f"{_at_each(row.checkpoints)}"
        for row in tested[tested["comparison"] == STATIC_TEMPORAL].itertuples()
    ]
    paired = tested[tested["comparison"] == TRUE_SURROGATE].sort_values("always_different", kind="stable")
    # Differing at every checkpoint is easier with fewer of them, so only like is compared with like.
    for checkpoints, alike in reversed(list(paired.groupby("checkpoints"))):
        ends = dict.fromkeys(
            f"{row.always_different} of {row.tested} ({row.surrogate})"
            for row in alike.iloc[[0, -1]].itertuples()
        )
        parts.append(
            f"{' to '.join(ends)} features differ between true and surrogate landscapes "
            f"{_at_each(checkpoints)}"
        )
    return f"On {problems}, {'. '.join(parts)}."


def analyse_report(study: Study, tests: pd.DataFrame, embedding: pd.DataFrame, alpha: float) -> Report:
    counts = count_differences(tests)
    static, paired = (tests[tests["comparison"] == name] for name in (STATIC_TEMPORAL, TRUE_SURROGATE))
    sections = [
        _static_section(study, static, alpha),
        _surrogate_section(paired, counts[counts["comparison"] == TRUE_SURROGATE], alpha),
        _maps_section(study, embedding),
    ]
    if study.checkpoints():
        shown = study.features[:_MOST_COURSES]
        text = f"These are the first {len(shown)} features." if shown != study.features else ""
        sections.append(Section("Courses", text, [courses_chart(study, shown, columns=4)]))
    return Report("Landscape analysis", _finding(study, counts), sections)
