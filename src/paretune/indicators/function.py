"""A user's own indicator."""

import math
from collections.abc import Callable
from pathlib import Path

from paretune.base.arrays import Floats
from paretune.base.errors import JobError
from paretune.external import user_code
from paretune.indicators.indicator import Indicator


class UserIndicator(Indicator):
    function: Callable | str

    def model_post_init(self, context: object) -> None:
        user_code.load(self.function)

    @property
    def name(self) -> str:
        return user_code.name_of(self.function)

    def user_files(self) -> list[Path]:
        return user_code.source_files(self.function)

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        try:
            value = float(user_code.load(self.function)(front.copy(), reference.copy()))
        except Exception as error:
            raise JobError(f"The indicator {self.name} failed: {error!r}") from error
        if math.isnan(value):
            raise JobError(f"The indicator {self.name} returned NaN. It must give every front a number.")
        return value
