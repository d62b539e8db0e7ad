"""From what users write as a surrogate to a Surrogate."""

from collections.abc import Mapping
from typing import Any

from paretune.external.user_code import name_of
from paretune.surrogates.regressor import Regressor
from paretune.surrogates.surrogate import Surrogate


def surrogate_of(given: Any) -> tuple[str, Surrogate]:
    """The name and the surrogate.

    `given` is a config's name, a mapping of `kind` with changes and perhaps a `name`, or a regressor.
    """
    if isinstance(given, Mapping):
        surrogate = Surrogate.create({key: value for key, value in given.items() if key != "name"})
        return str(given.get("name") or given["kind"]), surrogate
    if isinstance(given, str) and ":" not in given:
        return given, Surrogate.create(given)
    return name_of(given), Regressor.of(given)
