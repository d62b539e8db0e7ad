"""The comparison's tables and figure, from its results alone."""

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.studies.tuners.scenarios import MEASURES, SCENARIOS
from paretune.report.style import add_legend, looks, new_panels

LABELS = {"race": "race", "jde": "jde", "random": "random", "tpe": "TPE", "irace": "irace", "smac": "SMAC3"}
QUARTER, HALF, WHOLE = BUDGETS = 100, 200, 400
LEAST_REPEATS_FOR_A_BAR = 5


def _half_width(values):
    return stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)


def _shares(results, scenario, tuner, budget):
    return results[(results.scenario == scenario) & (results.tuner == tuner) & (results.budget == budget)]


def qualities(results):
    """Mean win shares with 95% intervals: of every tuner's whole budget, and of race's smaller ones."""
    entries = [("race", QUARTER), ("race", HALF), *((tuner, WHOLE) for tuner in LABELS)]
    return pd.DataFrame(
        {"scenario": scenario, "tuner": LABELS[tuner], "runs": budget, "repeats": len(own)}
        | {m: f"{own[m].mean():.3f} ± {_half_width(own[m]):.3f}" for m in MEASURES}
        for scenario in SCENARIOS
        for tuner, budget in entries
        if len(own := _shares(results, scenario, tuner, budget)) > 1
    )


def differences(results):
    """race less each rival with the whole budget, and the lower end of Welch's two-sided 95% interval."""
    rows = []
    for scenario in SCENARIOS:
        for budget, rival in [(QUARTER, "jde"), *((HALF, t) for t in ("tpe", "irace", "smac", "random"))]:
            ours, theirs = (
                _shares(results, scenario, "race", budget),
                _shares(results, scenario, rival, WHOLE),
            )
            if min(len(ours), len(theirs)) > 1:
                row = {"scenario": scenario, "race's runs": budget, "rival": LABELS[rival]}
                for m in MEASURES:
                    low = stats.ttest_ind(ours[m], theirs[m], equal_var=False).confidence_interval().low
                    row[m] = f"{ours[m].mean() - theirs[m].mean():+.3f} ({low:+.3f})"
                rows.append(row)
    return pd.DataFrame(rows)


def figure_of(results):
    figure, panels = new_panels(SCENARIOS, height=3.2)
    series = looks(LABELS.values())
    for scenario, panel in zip(SCENARIOS, panels, strict=True):
        for at, (tuner, label) in enumerate(LABELS.items()):
            shares = results[(results.scenario == scenario) & (results.tuner == tuner)].groupby("budget")
            means, look = shares.ensemble.mean(), series[label]._asdict()
            runs = means.index * 1.03 ** (at - 2.5)  # apart, so that the bars can be told
            has_bars = shares.size().min() >= LEAST_REPEATS_FOR_A_BAR
            bars = shares.ensemble.agg(_half_width) if has_bars else None
            panel.errorbar(runs, means, bars, ms=4, lw=1.2, elinewidth=0.8, **look)
        panel.set(xscale="log", xlabel="budget in runs")
        panel.set_xticks(BUDGETS, np.array(BUDGETS, str))
        panel.minorticks_off()
    panels[0].set_ylabel("win share against the panel")
    add_legend(figure, series)
    return figure


def report(folder):
    """Write results.csv and tuners.png into the folder, and print the tables."""
    keys = ["scenario", "tuner", "repeat", "budget"]
    results = pd.concat(map(pd.read_csv, folder.glob("result-*.csv")))[[*keys, *MEASURES]].sort_values(keys)
    results.to_csv(folder / "results.csv", index=False)
    figure_of(results).savefig(folder / "tuners.png", dpi=130)
    for table in (qualities(results), differences(results)):
        print(f"\n{table.to_string(index=False)}")
