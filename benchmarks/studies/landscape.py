"""Repeat the landscape study, refresh the shipped tables, and print what docs/landscape-study.md shows."""

import argparse
import gzip
import tempfile
from pathlib import Path

import pandas as pd

import paretune
from paretune.installation.package import conf
from paretune.io.tables import write_table
from paretune.landscapes.study import FILES, SHIPPED, shipped_study
from paretune.report.cells import text_rows

KRIGING_EVALUATIONS = 256
PROTOCOLS = ["unseen_r2", "r2_median", "paper_r2_median"]


def ship(tables):
    SHIPPED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for name, table in zip(FILES, tables, strict=True):
            write_table(table, Path(folder, name))
            (SHIPPED / f"{name}.gz").write_bytes(gzip.compress(Path(folder, name).read_bytes(), mtime=0))


def run_study(evaluations, runs, common):
    earlier = [count for count in conf("experiment", "paper_landscape")["checkpoints"] if count < evaluations]
    common = common | {"experiment": "paper_landscape", "runs": runs}
    five = paretune.landscape(evaluations=evaluations, checkpoints=[*earlier, evaluations], **common)
    kriging = paretune.landscape(
        surrogates="kriging",
        evaluations=KRIGING_EVALUATIONS,
        checkpoints=KRIGING_EVALUATIONS,
        static=False,
        **common,
    )
    ship([pd.concat([five.features, kriging.features]), pd.concat([five.performance, kriging.performance])])


def show(title, table):
    rows = [table.columns, ["---"] * table.shape[1], *text_rows(table.round(2))]
    print(f"\n{title}\n", *(f"| {' | '.join(map(str, row))} |" for row in rows), sep="\n")


def show_performance():
    final = shipped_study("paper").final_performance()
    volumes = final.groupby(["surrogate", "evaluations"], sort=False)["hypervolume"]
    show(
        "Final hypervolume",
        volumes.agg(above_0=lambda each: (each > 0).sum(), median="median", mean="mean").reset_index(),
    )


def show_analysis(common):
    analysis = paretune.analyse(**common)
    show("Features that differ", analysis.differences)
    tests = analysis.tests.query("comparison == 'true_surrogate'")
    verdicts = pd.crosstab([tests["surrogate"], tests["evaluations"]], tests["verdict"])
    show("Verdicts by checkpoint", verdicts.reset_index())
    # These describe the points alone, so both landscapes share them.
    tests = tests[~tests["feature"].str.startswith("dist_x")]
    correlations = {
        "median_correlation": tests.groupby("surrogate")["correlation"].median(),
        "where_different": tests.query("verdict == 'different'").groupby("surrogate")["correlation"].median(),
    }
    show("Correlations, without the dist_x features", pd.DataFrame(correlations).reset_index())


def show_prediction(resamples, common):
    prediction = paretune.predict(resamples=resamples, log_models=False, **common)
    models = prediction.models
    print(f"\n{prediction.finding}")
    widest = models.drop_duplicates(["surrogate", "sample"])
    show(
        "R², with the widest pool",
        widest[["surrogate", "sample", *PROTOCOLS, "r2_error", "baseline_r2", "unseen_baseline_r2"]],
    )
    temporal = models.query("sample != 'static'")
    show(
        "Median R² of the temporal models by pool", temporal.groupby("pool")[PROTOCOLS].median().reset_index()
    )
    show("Skipped", prediction.skipped)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, help="run at this scale first; the paper has 8192")
    parser.add_argument("--runs", type=int, default=1, help="repeats; the paper has 15")
    parser.add_argument("--resamples", type=int, default=1000, help="splits per model, as in the paper")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--store", default="mlruns")
    options = parser.parse_args()
    common = {"workers": options.workers, "store": options.store}
    if options.evaluations:
        run_study(options.evaluations, options.runs, common)
    show_performance()
    show_analysis(common)
    show_prediction(options.resamples, common)


if __name__ == "__main__":
    main()
