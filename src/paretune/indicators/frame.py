"""The frame that a problem's objectives are scaled in, and the reference front that goes with it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.errors import InputError, check_format
from paretune.problems.problem import Problem

FORMAT_VERSION = 1
_MARGIN = 0.1


class Frame(NamedTuple):
    """`near` scales to 0 and `far` to 1. Without a `reference`, the job's own fronts provide one."""

    near: Floats
    far: Floats
    reference: Floats | None = None

    @classmethod
    def around(cls, points: Floats) -> "Frame":
        """From the points' ideal to a tenth beyond their worst, so that each has some hypervolume."""
        near, worst = points.min(axis=0), points.max(axis=0)
        width = np.where(worst > near, worst - near, np.where(near == 0, 1, np.abs(near)))
        return cls(near, near + (1 + _MARGIN) * width)

    @classmethod
    def of_known_front(cls, front: Floats, random_objectives: Floats) -> "Frame":
        ordinary = random_objectives[np.isfinite(random_objectives).all(axis=1)]
        near, far, _ = cls.around(front)
        return cls(near, np.vstack([far, ordinary]).max(axis=0), front)

    def scale(self, objectives: Floats) -> Floats:
        return (objectives - self.near) / (self.far - self.near)

    def as_plain(self, problem: Problem) -> dict[str, Any]:
        return {
            key: problem.as_shown(value).tolist()
            for key, value in self._asdict().items()
            if value is not None
        }

    @classmethod
    def from_plain(cls, given: Any, problem: Problem) -> "Frame":
        with suppress(TypeError, ValueError, IndexError, AttributeError):
            frame = cls(**{key: problem.as_shown(value) for key, value in given.items()})
            shape = (problem.objectives or len(frame.near),)
            is_finite = np.isfinite(np.vstack([value for value in frame if value is not None])).all()
            has_rows = frame.reference is None or frame.reference.ndim == 2
            if (
                frame.near.shape == frame.far.shape == shape
                and is_finite
                and has_rows
                and all(frame.near < frame.far)
            ):
                return frame
        raise InputError(
            f"The frame of {problem.name} needs 'near' and 'far', "
            "each with one number per objective and 'near' "
            "the better in all. It may also have 'reference', a list of points."
        )


def frames_from(content: Mapping[str, Any], problems: list[Problem]) -> dict[str, Frame]:
    """The frames in a job's frame.json, or in a mapping by problem."""
    check_format("frame", content.get("format", FORMAT_VERSION), FORMAT_VERSION)
    by_name = content["problems"] if "format" in content else content
    frames = {p.name: Frame.from_plain(by_name[p.name], p) for p in problems if p.name in by_name}
    if not frames:
        raise InputError(f"frame covers {', '.join(map(str, by_name))}, and none of this job's problems.")
    return frames
