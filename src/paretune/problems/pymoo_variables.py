"""The variables of a pymoo problem in our terms, and our designs in its own."""

from typing import Any

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError
from paretune.core.variables import Variable, Variables


def _mixed_variable(name: str, given: Any, owner: str) -> Variable:
    kind = {cls.__name__ for cls in type(given).__mro__}
    if "Choice" in kind:
        options = list(given.options)
        is_plain = all(isinstance(option, str | int | float) for option in options)
        entry = {"type": "categorical", "values": options if is_plain else list(map(str, options))}
    elif "Binary" in kind:
        entry = {"type": "binary"}
    else:
        entry = {"type": "integer" if "Integer" in kind else "real", "range": given.bounds}
    return Variable.of(name, entry, f"{owner}.")


def variables_of(original: Any, name: str) -> Variables:
    if mixed := getattr(original, "vars", None):
        return Variables([_mixed_variable(key, one, name) for key, one in mixed.items()])
    kind = np.dtype(original.vtype).kind
    if kind == "b" or any(cls.__name__ == "ZDT5" for cls in type(original).__mro__):  # It claims to be real.
        return Variables([Variable(name="x", type="binary", size=original.n_var)])
    box = Variables.box(original.xl, original.xu, original.n_var, name)
    if kind not in "iu":
        return box
    if len(box) > 2 and not box.lower.any() and set(box.upper) in ({len(box) - 1}, {len(box)}):
        raise InputError(
            f"{name} may be over permutations or over integers, which pymoo describes alike. Say which, "
            "as in "
            f"variables: {{x: {{type: permutation, size: {len(box)}}}}}."
        )
    bounds = enumerate(zip(np.ceil(box.lower), np.floor(box.upper), strict=True), 1)
    return Variables(
        [Variable.of(f"x{number}", {"type": "integer", "range": own}, f"{name}.") for number, own in bounds]
    )


def in_their_form(original: Any, variables: Variables, X: Floats) -> Array:
    if not variables.named:
        return X.copy()
    columns = variables.columns(X)
    if not getattr(original, "vars", None):
        return np.column_stack(list(columns.values()))
    by_name = {name: own.tolist() for name, own in columns.items()}
    for variable, own in variables.named:
        if variable.values:
            options = list(original.vars[variable.name].options)
            by_name[variable.name] = [options[int(index)] for index in X[:, own.start]]
    return np.array([dict(zip(by_name, row, strict=True)) for row in zip(*by_name.values(), strict=True)])
