"""The frame that a problem's objectives are scaled in, and the reference front that goes with it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError, check_format
from paretune.core.problem import Problem
from paretune.indicators.outliers import without_absurd_points

FORMAT_VERSION = 2
MARGIN = 0.1
_POINTS = ("near", "far", "reference")
_ABSURD = 1e4  # units
_FARTHEST = 1e100  # so that a penalty of 1e308 can still be squared


class Frame(NamedTuple):
    """`near` scales to 0 and `far` to 1. Without a `reference`, the job's own fronts provide one."""

    near: Floats
    far: Floats
    reference: Floats | None = None
    margin: float = 0.0  # hypervolume counts up to 1 + margin
    found: bool = False  # the reference is the best of a job's own fronts

    @classmethod
    def of_front(cls, front: Floats, unit_at_zero: Floats | float = 1.0) -> "Frame":
        """From a reference front's ideal to its nadir. Where they meet, the value's own size is the unit."""
        ideal, nadir = front.min(axis=0), front.max(axis=0)
        size = np.where(ideal == 0, unit_at_zero, np.abs(ideal))
        return cls(ideal, np.where(nadir - ideal > 1e-12 * np.abs(ideal), nadir, ideal + size), front, MARGIN)

    @classmethod
    def of_best_found(cls, union: Floats, unit_at_zero: Floats | float = 1.0) -> "Frame":
        """For the non-dominated union of a job's fronts."""
        front = without_absurd_points(union)
        # A value that was left out must stay far away, and so cannot be the unit.
        absurd = union.min(axis=0, initial=np.inf, where=union > front.max(axis=0))
        return cls.of_front(front, np.minimum(unit_at_zero, absurd / _ABSURD))._replace(found=True)

    @classmethod
    def reaching(cls, front: Floats, worst: Floats) -> "Frame":
        """For a front that may be one point: up to `worst`, and at least a tenth beyond the front."""
        near, far, *_ = cls.of_front(front)
        return cls(near, np.maximum(near + (1 + MARGIN) * (far - near), worst), front)

    def scale(self, objectives: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.minimum((objectives - self.near) / (self.far - self.near), _FARTHEST)

    def reference_point(self) -> Floats:
        """Of the hypervolume, in scaled objectives."""
        return np.full(len(self.near), 1 + self.margin)

    def as_plain(self, problem: Problem) -> dict[str, Any]:
        return {
            key: problem.as_shown(value).tolist() if key in _POINTS else value
            for key, value in self._asdict().items()
            if value is not None
        }

    @classmethod
    def from_plain(cls, given: Any, problem: Problem) -> "Frame":
        with suppress(TypeError, ValueError, IndexError, AttributeError):
            points = {key: problem.as_shown(given[key]) for key in _POINTS if key in given}
            frame = cls(**given | points)
            if (
                frame.near.shape == frame.far.shape == (problem.objectives or len(frame.near),)
                and np.isfinite(np.vstack(list(points.values()))).all()
                and (frame.reference is None or frame.reference.ndim == 2)
                and all(frame.near < frame.far)
                and 0 <= frame.margin < np.inf
            ):
                return frame
        raise InputError(
            f"The frame of {problem.name} needs 'near' and 'far', each with one number per objective and "
            "'near' the better in all. It may also have 'reference', a list of points, and a 'margin' from 0."
        )


def plain_frames(content: Mapping[str, Any]) -> Mapping[str, Any]:
    """The entries by problem of a job's frame.json, or of a mapping by problem."""
    check_format("frame", content.get("format", FORMAT_VERSION), FORMAT_VERSION)
    return content["problems"] if "format" in content else content


def frames_from(content: Mapping[str, Any], problems: list[Problem]) -> dict[str, Frame]:
    """The frames in a job's frame.json, or in a mapping by problem."""
    by_name = plain_frames(content)
    frames = {p.name: Frame.from_plain(by_name[p.name], p) for p in problems if p.name in by_name}
    if not frames:
        raise InputError(f"frame covers {', '.join(map(str, by_name))}, and none of this job's problems.")
    return frames
