"""A surrogate that gives each objective to the candidate which best ranked points before it saw them."""

from collections import deque
from typing import Annotated, Any

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError
from paretune.core.settings import key
from paretune.surrogates.choice import surrogate_of
from paretune.surrogates.surrogate import Model, Surrogate, Switch

FEWEST_TRIALS = 8  # before the first candidate can be replaced


class Switching(Model):
    def __init__(self, candidates: dict[str, Model], window: int, margin: float) -> None:
        self.candidates, self.window, self.margin = candidates, window, margin
        self._trials: deque[Floats] = deque(maxlen=window)  # for each recent point: candidate × column
        self._latest: Floats | float = np.nan  # the last point of the last fit
        self._in_charge: list[str] = []

    def fit(self, points: Floats, values: Floats) -> None:
        known = np.flatnonzero((points == self._latest).all(axis=1))
        if len(known) and len(self._in_charge) == values.shape[1]:
            self._try(points, values, known[-1] + 1, len(points))
        else:
            self._catch_up(points, values)
        self._fit_all(points, values)
        self._latest = points[-1].copy()
        self._in_charge = [self._choose(column) for column in range(values.shape[1])]

    def _fit_all(self, points: Floats, values: Floats) -> None:
        for candidate in self.candidates.values():
            candidate.fit(points, values)

    def _catch_up(self, points: Floats, values: Floats) -> None:
        """Gather evidence from an archive that came all at once, as if it had come point by point."""
        self._trials.clear()
        for size in range(max(len(points) - self.window, self.window), len(points)):
            self._fit_all(points[:size], values[:size])
            self._try(points, values, size, size + 1)

    def _try(self, points: Floats, values: Floats, start: int, stop: int) -> None:
        """Score each unseen point by the share of recent ones that its prediction is on the right side of."""
        if start < stop:
            earlier = values[max(start - self.window, 0) : start, None, None]
            predicted = np.stack(
                [model.predict(points[start:stop]) for model in self.candidates.values()], axis=1
            )
            self._trials.extend(((predicted < earlier) == (values[start:stop, None] < earlier)).mean(axis=0))

    def evidence(self, column: int) -> Floats | None:
        """Each candidate's rank accuracy."""
        return np.mean(self._trials, axis=0)[:, column] if len(self._trials) >= FEWEST_TRIALS else None

    def _choose(self, column: int) -> str:
        names, scores = list(self.candidates), self.evidence(column)
        held = next((switch.model for switch in reversed(self.switches) if switch.column == column), None)
        if held not in names:
            held = names[0]
            self.switches += (Switch(column, held, {}),)
        if scores is None or scores.max() <= scores[names.index(held)] + self.margin:
            return held
        self.switches += (
            Switch(column, names[scores.argmax()], dict(zip(names, scores.tolist(), strict=True))),
        )
        return self.switches[-1].model

    def predict(self, points: Floats) -> Floats:
        predicted = {name: self.candidates[name].predict(points) for name in dict.fromkeys(self._in_charge)}
        merged = predicted[self._in_charge[0]]
        for column, name in enumerate(self._in_charge):
            merged[:, column] = predicted[name][:, column]
        return merged


class Adaptive(Surrogate):
    """Gives each objective to the candidate that best ranked recent points before it saw them."""

    infill = "gain"

    candidates: Annotated[list[Any], key("the first one starts", min_length=1, max_length=100)] = [
        "rbf",
        {"kind": "rbf", "name": "log_rbf", "logarithm": True},
        "knn",
    ]
    window: Annotated[
        int, key("recent points that the candidates are judged on", ge=FEWEST_TRIALS, le=10_000)
    ] = 32
    margin: Annotated[float, key("gain in rank accuracy that a switch needs", ge=0, le=1)] = 0.02

    def _surrogates(self) -> dict[str, Surrogate]:
        named = dict(map(surrogate_of, self.candidates))
        if len(named) < len(self.candidates):
            raise InputError("Two of surrogate.candidates have one name. Give one as {kind: ..., name: ...}.")
        return named

    def largest_archive(self) -> int:
        return min(surrogate.largest_archive() for surrogate in self._surrogates().values())

    def user_code(self) -> list[Any]:
        return super().user_code() + [
            code for surrogate in self._surrogates().values() for code in surrogate.user_code()
        ]

    def model(self, seed: int) -> Model:
        models = {name: surrogate.model(seed) for name, surrogate in self._surrogates().items()}
        return Switching(models, self.window, self.margin)
