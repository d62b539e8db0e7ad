"""From what users write as a surrogate to a Surrogate."""

from collections.abc import Mapping
from typing import Any

from paretune.external.user_code import name_of
from paretune.surrogates.regressor import Regressor
from paretune.surrogates.surrogate import Surrogate


def surrogate_of(given: Any) -> tuple[str, Surrogate]:
    """The name and the surrogate.

    `given` is what `Surrogate.create` takes, perhaps with a `name` in its mapping, or a regressor.
    """
    if isinstance(given, Mapping):
        surrogate = Surrogate.create({key: value for key, value in given.items() if key != "name"})
        return str(given.get("name") or surrogate.label()), surrogate
    if Surrogate.covers(given) or (isinstance(given, str) and ":" not in given):
        return surrogate_of({"kind": given})
    return name_of(given), Regressor.of(given)
