"""The tables of a landscape study, reduced to medians over its repeats."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from paretune.core.errors import InputError, unknown
from paretune.io.tables import ROW_NAMES, cell_error, labels, numbers, read_table, tidy_name
from paretune.landscapes.feature_names import PAPER_FEATURES

SHIPPED = Path(__file__).with_name("data")
FILES = ("features.csv", "performance.csv")
RUN_KEYS = ["problem", "surrogate", "evaluations"]
SAMPLE_KEYS = [*RUN_KEYS, "landscape"]
LANDSCAPES = ("true", "surrogate", "static")


class Study(NamedTuple):
    """One row per key. Static samples have the surrogate "" and 0 evaluations."""

    samples: pd.DataFrame  # SAMPLE_KEYS, then the features
    performance: pd.DataFrame  # RUN_KEYS, hypervolume and perhaps distance

    @classmethod
    def of(cls, features: pd.DataFrame, performance: pd.DataFrame) -> "Study":
        def medians(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
            table = table.drop(columns="run", errors="ignore")
            table["surrogate"] = table["surrogate"].astype("str").fillna("")
            return table.groupby(keys, sort=False).median().reset_index()

        return cls(medians(features, SAMPLE_KEYS), medians(performance, RUN_KEYS))

    @property
    def features(self) -> list[str]:
        return [name for name in self.samples if name not in SAMPLE_KEYS]

    @property
    def problems(self) -> list[str]:
        return list(self.samples["problem"].unique())

    def checkpoints(self) -> dict[str, list[int]]:
        """For each surrogate, the evaluations after which it has samples."""
        temporal = self.samples[self.samples["landscape"] != "static"]
        return {
            name: sorted(set(at)) for name, at in temporal.groupby("surrogate", sort=False)["evaluations"]
        }

    def sample(self, landscape: str, surrogate: str = "", evaluations: int = 0) -> pd.DataFrame:
        """Features by problem."""
        keys = pd.Series({"landscape": landscape, "surrogate": surrogate, "evaluations": evaluations})
        wanted = self.samples[keys.index] == keys
        return self.samples[wanted.all(axis=1)].set_index("problem")[self.features]

    def final_performance(self) -> pd.DataFrame:
        """The last row of each problem and surrogate."""
        last = self.performance.groupby(["problem", "surrogate"])["evaluations"].transform("max")
        return self.performance[self.performance["evaluations"] == last]


def _read(path: Path, needed: list[str]) -> pd.DataFrame:
    return read_table(path, lambda names: set(needed) <= set(names), f"the columns {', '.join(needed)}")


def _parsed(cells: pd.DataFrame, temporal: pd.Series, columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(numbers(cells, ["evaluations", *columns], missing=True), cells.index)
    evaluations = table.pop(0).where(temporal, 0)
    if (wrong := ~(evaluations.between(0, 2**53) & (evaluations % 1 == 0))).any():
        raise cell_error(cells, "evaluations", wrong, "It must be a whole number, 0 or more.")
    return table.set_axis(columns, axis=1).assign(
        problem=labels(cells, "problem").astype("str"),
        surrogate=labels(cells[temporal], "surrogate").astype("str"),
        evaluations=evaluations.astype(int),
    )


def _chosen_features(path: Path, present: list[str], choice: str | Sequence[str]) -> list[str]:
    if isinstance(choice, str) and choice in ("paper", "all"):
        chosen = present if choice == "all" else [name for name in PAPER_FEATURES if name in present]
        if not chosen:
            raise InputError(f"{path} has no column for features={choice}. For your own, set features=all.")
        return chosen
    chosen = list(dict.fromkeys(map(tidy_name, [choice] if isinstance(choice, str) else choice)))
    for name in chosen or [""]:
        if name not in present:
            raise unknown("value of features", name, ["paper", "all", *present])
    return chosen


def _read_features(path: Path, choice: str | Sequence[str]) -> pd.DataFrame:
    cells = _read(path, SAMPLE_KEYS)
    landscape = labels(cells, "landscape").astype("str").str.lower()  # Spreadsheets write TRUE.
    if (wrong := ~landscape.isin(LANDSCAPES)).any():
        raise cell_error(cells, "landscape", wrong, f"Use one of: {', '.join(LANDSCAPES)}.")
    chosen = _chosen_features(
        path, [name for name in cells if name not in (*SAMPLE_KEYS, *ROW_NAMES, "run")], choice
    )
    return _parsed(cells, landscape != "static", chosen).assign(landscape=landscape)


def _read_performance(path: Path) -> pd.DataFrame:
    cells = _read(path, [*RUN_KEYS, "hypervolume"])
    return _parsed(cells, pd.Series(True, cells.index), ["hypervolume"])


def read_study(features_file: Path, performance_file: Path, features: str | Sequence[str]) -> Study:
    """`features` is "paper", "all" or the names of columns."""
    return Study.of(_read_features(features_file, features), _read_performance(performance_file))


def shipped_study(features: str | Sequence[str]) -> Study:
    """The study that docs/landscape-study.md describes."""
    return read_study(SHIPPED / f"{FILES[0]}.gz", SHIPPED / f"{FILES[1]}.gz", features)
