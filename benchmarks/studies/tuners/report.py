"""The comparison's tables and figure, from its results alone."""

import pandas as pd
from scipy import stats

from benchmarks.studies.tuners.scenarios import SCENARIOS
from paretune.report.style import add_legend, looks, new_panels

PEERS = {"irace": "irace", "tpe": "TPE", "smac": "SMAC3"}
COMPARED = [name for name in SCENARIOS if name != "three"]
MEASURE = "unseen_ensemble"
LEAST_REPEATS_FOR_A_BAR = 5


def _half_width(values):
    return stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)


def _shares(results, scenario, tuner, budget, measure=MEASURE):
    return results.query("scenario == @scenario and tuner == @tuner and budget == @budget")[measure]


def _difference(ours, theirs):
    """With the lower end of Welch's two-sided 95% interval."""
    low = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval().low
    return f"{ours.mean() - theirs.mean():+.3f} ({low:+.3f})"


def against_peers(results):
    """race with a quarter, half and all of the runs, less each peer with all of them."""
    return pd.DataFrame(
        {"scenario": scenario, "peer": label, "repeats": len(theirs), "its share": f"{theirs.mean():.3f}"}
        | {
            f"1/{budgets[-1] // budget}": _difference(_shares(results, scenario, "race", budget), theirs)
            for budget in budgets
        }
        for scenario, budgets in ((name, SCENARIOS[name].budgets) for name in COMPARED)
        for peer, label in PEERS.items()
        if len(theirs := _shares(results, scenario, peer, budgets[-1])) > 1
    )


def against_race(results, tuner, measure):
    """race less another version of it, with the same runs."""
    return pd.DataFrame(
        {
            "scenario": scenario,
            "runs": budget,
            f"race less {tuner}": _difference(_shares(results, scenario, "race", budget, measure), theirs),
        }
        for (scenario, budget), theirs in results[results.tuner == tuner].groupby(["scenario", "budget"])[
            measure
        ]
    )


def figure_of(results):
    figure, panels = new_panels(COMPARED, height=2.8)
    labels = {"race": "race"} | PEERS
    series = looks(labels.values())
    for scenario, panel in zip(COMPARED, panels, strict=True):
        for at, (tuner, label) in enumerate(labels.items()):
            own = results[(results.scenario == scenario) & (results.tuner == tuner)]
            shares = own.groupby("budget")[MEASURE]
            bars = shares.agg(_half_width) if shares.size().min() >= LEAST_REPEATS_FOR_A_BAR else None
            runs = shares.mean().index * 1.06**at  # apart, so that the bars can be told
            panel.errorbar(runs, shares.mean(), bars, ms=4, lw=1.2, elinewidth=0.8, **series[label]._asdict())
        panel.set(xscale="log", xlabel="budget in runs", ylabel="win share on unseen problems")
        panel.set_xticks(budgets := SCENARIOS[scenario].budgets, map(str, budgets))
        panel.minorticks_off()
    add_legend(figure, series)
    return figure


def report(results, folder):
    """Write tuners.png into the folder, and print the tables."""
    figure_of(results).savefig(folder / "tuners.png", dpi=110)
    versions = against_race(results, "released", MEASURE), against_race(results, "warm", "ensemble")
    for table in (against_peers(results), *versions):
        print(f"\n{table.to_string(index=False)}")
