"""Two maps of a study's samples: static beside temporal, and true beside surrogate at each checkpoint."""

from typing import NamedTuple

import pandas as pd

from paretune.core.arrays import Array, Floats
from paretune.core.digests import digest
from paretune.installation.source import source_digest
from paretune.landscapes.comparisons import STATIC_TEMPORAL, TRUE_SURROGATE, rank_scaled
from paretune.landscapes.study import SAMPLE_KEYS, Study
from paretune.landscapes.tsne import descend, frames_of, shared_start
from paretune.runs.runner import Runner
from paretune.runs.task import Result, Task

FEWEST_POINTS = 6  # in a frame
MOST_POINTS = 3000  # in a frame, since time and memory grow with their square
COLUMNS = ["map", *SAMPLE_KEYS, "x", "y"]


class MapSettings(NamedTuple):
    perplexity: float
    movement_penalty: float
    epochs: int
    seed: int


class MapInput(NamedTuple):
    name: str
    keys: pd.DataFrame
    features: Floats
    frame: Array
    point: Array


def incomplete_features(study: Study) -> list[str]:
    return [name for name in study.features if study.samples[name].isna().any()]


def _map_input(name: str, samples: pd.DataFrame, frame_key: str, point_keys: list[str]) -> MapInput:
    samples = samples.assign(frame=samples[frame_key] if frame_key else 0)
    problems = samples["problem"].unique()
    fullest = samples.groupby(["frame", "problem"]).size().to_numpy().max(initial=1)
    if samples.groupby("frame").size().to_numpy().max(initial=0) > MOST_POINTS:
        stride = -(-len(problems) // max(1, MOST_POINTS // fullest))
        samples = samples[samples["problem"].isin(problems[::stride])]
    samples = samples[samples.groupby("frame")["frame"].transform("size") >= FEWEST_POINTS]
    features = samples.drop(columns=[*SAMPLE_KEYS, "frame"]).to_numpy()
    point = samples.groupby(point_keys, sort=False).ngroup().to_numpy()
    return MapInput(name, samples[SAMPLE_KEYS], features, samples["frame"].to_numpy(), point)


def map_inputs(study: Study) -> list[MapInput]:
    """The maps for which the study has enough samples. Too large a study gives evenly spaced problems."""
    samples = rank_scaled(study).samples.drop(columns=incomplete_features(study))
    true, temporal = (samples[samples["landscape"] != other] for other in ("surrogate", "static"))
    inputs = [
        _map_input(STATIC_TEMPORAL, true, "", SAMPLE_KEYS),
        _map_input(TRUE_SURROGATE, temporal, "evaluations", ["problem", "surrogate", "landscape"]),
    ]
    return [each for each in inputs if each.features.size]


def _embed(features: Floats, frame: Array, point: Array, settings: MapSettings) -> Result:
    frames = frames_of(features, frame, point, settings.perplexity, settings.movement_penalty)
    x, y = descend(frames, shared_start(features, point, settings.seed), settings.epochs)
    return {"x": x, "y": y}


def embedding_table(maps: list[MapInput], settings: MapSettings, runner: Runner) -> pd.DataFrame:
    def task(each: MapInput) -> Task:
        arguments = (each.features, each.frame, each.point, settings)
        key = digest("map", source_digest(__name__), arguments)
        return Task(key, f"the map {each.name}", _embed, arguments, needs_process=False)

    positions = runner.require([task(each) for each in maps])
    tables = [each.keys.assign(map=each.name, **found) for each, found in zip(maps, positions, strict=True)]
    return pd.concat(tables, ignore_index=True)[COLUMNS] if tables else pd.DataFrame(columns=COLUMNS)
