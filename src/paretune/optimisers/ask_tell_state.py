"""The file behind an AskTell. It is JSON, with the user's own signs."""

import os
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError, model_validator

from paretune.core.errors import InputError, check_format
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variables
from paretune.io.text import read_text
from paretune.surrogates.surrogate import Switch

FORMAT_VERSION = 2


class _Plain(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Told(_Plain):
    point: list[float]
    asked: list[float]  # the point as it was proposed, before the user rounded it
    values: list[float] | None  # None if it failed
    violation: float
    constraints: list[float] | None = None  # None where only their sum is known
    reason: str = ""  # why it failed


class State(_Plain):
    format: Literal[1, 2]
    lower: list[float]
    upper: list[float]
    objectives: int
    maximise: list[int]
    seed: NonNegativeInt
    settings: dict[str, Any]
    pending: list[list[float]] = []
    cancelled: list[list[float]] = []
    evaluations: list[Told] = []
    corrected: list[Told] = []  # what was told before a correction, so that nothing is lost
    variables: dict[str, Any] = {}  # named ones, whose columns `lower` and `upper` then bound
    objective_names: list[str] = []
    constraint_names: list[str] = []
    switches: list[tuple[int, Switch]] = []  # each after so many evaluations

    @model_validator(mode="after")
    def _lengths_agree(self) -> Self:
        points = [self.upper, *self.pending, *(p for one in self.evaluations for p in (one.point, one.asked))]
        values = [one.values for one in self.evaluations if one.values is not None]
        if {*map(len, points)} - {len(self.lower)} or {*map(len, values)} - {self.objectives}:
            raise ValueError("a point or its values have the wrong length")
        return self

    def problem(self) -> Problem:
        variables = self.variables or Variables.box(self.lower, self.upper)
        problem = Problem(
            "the AskTell",
            variables,
            self.objective_names or self.objectives,
            self.maximise,
            self.constraint_names,
        )
        problem.variables.names = self.settings.get("variables") or problem.variables.names
        return problem

    def variable_names(self) -> list[str]:
        return self.problem().variables.names

    def told(self) -> Evaluation:
        """All evaluations, with every objective minimised."""
        told, widths = self.evaluations, (len(self.lower), self.objectives, len(self.constraint_names))
        X, F, G = (
            np.reshape([getattr(one, part) or [np.nan] * width for one in told], (len(told), width))
            for part, width in zip(("point", "values", "constraints"), widths, strict=True)
        )
        violation, errors = [one.violation for one in told], (one.reason for one in told if not one.values)
        return Evaluation(X, self.problem().as_shown(F), G, np.array(violation), tuple(errors))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path))
        except ValidationError as error:
            first = min(error.errors(), key=lambda one: one["loc"] != ("format",))
            if first["loc"] == ("format",) and isinstance(first["input"], int):
                check_format(path, first["input"], FORMAT_VERSION)
            where = ".".join(map(str, first["loc"])) or "the file"
            raise InputError(
                f"{path} is not the state of an AskTell ({where}: {first['msg']}). Mend it, or name another."
            ) from None

    def write(self, path: Path) -> None:
        """A kill or a power cut leaves either the old file or the new one."""
        draft = path.with_name(f".{path.name}.draft")
        with draft.open("w", encoding="utf-8") as file:
            file.write(self.model_copy(update={"format": FORMAT_VERSION}).model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
