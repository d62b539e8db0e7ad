"""The report of `paretune predict`."""

import pandas as pd

from paretune.report.cells import counted
from paretune.report.heat_maps import heat_map
from paretune.report.page import Chart, Report, Section, Table, dispensable
from paretune.report.style import GREY, Look, add_legend, looks, new_panels

_CASE = ["surrogate", "sample", "pool"]
_PROTOCOLS = {
    "unseen_r2": "new base function",
    "r2_median": "random splits",
    "paper_r2_median": "the paper's protocol",
}
_MOST_FEATURES = 30


def _finding(models: pd.DataFrame, skipped: pd.DataFrame) -> str:
    if models.empty:
        first = skipped.iloc[0]
        return (
            f"No model could be built. Take {first['surrogate']}: "
            f"{first['reason'][0].lower()}{first['reason'][1:]}"
        )
    medians = models[list(_PROTOCOLS)].median()
    unseen, ours, papers = (f"{medians[name]:.2f}" for name in _PROTOCOLS)
    scores = f"{ours} on held-out problems"
    if pd.notna(medians["unseen_r2"]):
        scores = f"{unseen} on problems with a new base function, {ours} on random splits"
    return (
        f"Over {counted(len(models), 'model')}, landscape features predict final hypervolume with a median "
        f"R² of {scores} and {papers} by the paper's protocol."
    )


def _widest_pools(models: pd.DataFrame) -> pd.DataFrame:
    return models.drop_duplicates(["surrogate", "sample"])


@dispensable
def _scores_chart(models: pd.DataFrame) -> Chart:
    shown = {name: label for name, label in _PROTOCOLS.items() if models[name].notna().any()}
    series = {label: look for label, look in looks(_PROTOCOLS.values()).items() if label in shown.values()}
    groups = dict(list(_widest_pools(models).groupby("surrogate", sort=False)))
    figure, panels = new_panels(groups, columns=2 if len(groups) == 4 else 3, sharey=True)
    for panel, rows in zip(panels, groups.values(), strict=True):
        for shift, (name, label) in enumerate(shown.items(), -1):
            places = [place + 0.15 * shift for place in range(len(rows))]
            panel.plot(places, rows[name], series[label].marker, color=series[label].color, markersize=5)
        panel.axhline(rows["baseline_r2"].median(), color=GREY, linestyle="--", linewidth=1)
        panel.set_xticks(range(len(rows)), rows["sample"], rotation=90 if len(rows) > 5 else 0)
        panel.grid(axis="y", color="#EEEEEE")
    panels[0].set_ylim(top=1.02)
    figure.supxlabel("sample: true evaluations so far, or static", fontsize=9)
    figure.supylabel("R²", fontsize=9)
    add_legend(figure, series | {"the mean": Look(GREY, "_", "")}, lines=False)
    return Chart("scores", "R² with all of a sample's features as the pool.", figure)


def _scores_section(models: pd.DataFrame, resamples: int) -> Section:
    text = (
        "R² is 1 for a perfect prediction. unseen_r2 holds out all problems that contain one base function, "
        "each in turn, and says what to expect on a new problem. r2_median is over "
        f"{resamples} random splits of 80 to 20, and r2_error is the standard deviation. Both choose their "
        "features without seeing the held-out problems. Compare r2_median with baseline_r2, the score of "
        "predicting the mean, which can exceed 0 where most hypervolumes are alike.\n\n"
        "The paper's protocol chooses features on all problems and raises negative scores to 0, which "
        "flatters a model. So does picking the best row of the table. A sample from the end of the runs "
        "explains their result, and forecasts nothing."
    )
    if models["unseen_r2"].isna().all():
        text += (
            "\n\nThere is no unseen_r2: the problems' base functions are not known, or too few problems "
            "lack one."
        )
    columns = [*_CASE, "unseen_r2", "r2_median", "r2_error", "paper_r2_median", "baseline_r2"]
    table = Table("models", "Scores of every model.", models[columns].round(2).dropna(axis=1, how="all"))
    return Section("Scores", text, [_scores_chart(models), table])


def _features_section(models: pd.DataFrame, importances: pd.DataFrame) -> Section:
    shown = importances.merge(_widest_pools(models)[_CASE])
    rows = shown["surrogate"] + ", " + shown["sample"]
    names = shown["feature"].str.partition("_")[2]
    grid = (
        shown.groupby([rows, names], sort=False)["importance"].sum().unstack(fill_value=0).loc[rows.unique()]
    )
    grid = grid[grid.sum().nlargest(_MOST_FEATURES).index]
    caption = "Each chosen feature's share of a model's fit. Its true and surrogate forms are added."
    dropped = sorted({name for names in models["dropped"] for name in names.split()})
    return Section(
        "Features",
        f"Dropped from some models for missing or huge values: {', '.join(dropped)}." if dropped else "",
        [
            Chart(
                "importances", caption, heat_map(grid, "Blues", (0, grid.max(axis=None) or 1), "importance")
            ),
            Table(
                "chosen_features",
                "The inputs of each model, the most important first.",
                models[[*_CASE, "features"]],
            ),
        ],
    )


def predict_report(
    models: pd.DataFrame, importances: pd.DataFrame, skipped: pd.DataFrame, resamples: int
) -> Report:
    sections = (
        [_scores_section(models, resamples), _features_section(models, importances)] if len(models) else []
    )
    if len(skipped):
        sections.append(Section("Skipped", items=[Table("skipped", "What has no model, and why.", skipped)]))
    return Report("Performance prediction", _finding(models, skipped), sections)
