"""A user's scikit-learn regressor as a surrogate."""

import inspect
from typing import Any, Self

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError, RunError
from paretune.external.user_code import load, name_of
from paretune.surrogates.surrogate import Model, Surrogate


class Regressors(Model):
    """One copy of the regressor for each objective."""

    def __init__(self, template: Any) -> None:
        self.template = template

    def fit(self, points: Floats, values: Floats) -> None:
        from sklearn.base import clone

        self.copies = [clone(self.template, safe=False) for _ in values.T]
        for copy, column in zip(self.copies, values.T, strict=True):
            self._call(copy.fit, points.copy(), column.copy())

    def predict(self, points: Floats) -> Floats:
        columns = [np.ravel(self._call(copy.predict, points.copy())) for copy in self.copies]
        if not all(len(column) == len(points) and np.isfinite(column).all() for column in columns):
            raise RunError(f"The surrogate {name_of(self.template)} must predict a finite number per point.")
        return np.column_stack(columns).astype(np.float64)

    def _call(self, method: Any, *arguments: Floats) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            raise RunError(f"The surrogate {name_of(self.template)} failed: {error!r}") from error


class Regressor(Surrogate):
    """Anything with `fit` and `predict`."""

    reference: Any
    estimator: Any

    @classmethod
    def of(cls, reference: Any) -> Self:
        """From a regressor, a class or function that makes one, or the `module:object` of any of these."""
        advice = "Give a scikit-learn regressor, or a class or function that makes one without arguments."
        found = load(reference)
        try:
            estimator = found() if inspect.isclass(found) or inspect.isroutine(found) else found
        except TypeError as error:
            raise InputError(f"Cannot make the surrogate {name_of(reference)} ({error}). {advice}") from error
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(f"The surrogate {reference!r} has no fit and predict. {advice}")
        return cls(reference=reference, estimator=estimator)

    def user_code(self) -> list[Any]:
        return [self.reference]

    def model(self, seed: int) -> Model:
        from sklearn.base import clone

        template = clone(self.estimator, safe=False)
        for name, value in getattr(template, "get_params", dict)().items():
            if name.endswith("random_state") and value is None:
                template.set_params(**{name: seed})
        return Regressors(template)
