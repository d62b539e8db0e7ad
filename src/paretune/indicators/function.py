"""A user's own indicator."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.external import user_code
from paretune.indicators.indicator import Indicator


class UserIndicator(Indicator):
    """Your own: function(front, reference), both scaled and minimised."""

    function: Annotated[Callable | str, key("module:function")]

    def model_post_init(self, context: object) -> None:
        user_code.load(self.function)

    @property
    def name(self) -> str:
        return user_code.name_of(self.function)

    def user_files(self) -> list[Path]:
        return user_code.source_files(self.function)

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return user_code.load(self.function)(front.copy(), reference.copy())
