"""Logging a fitted forest as an MLflow model. This runs in the tracking process."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import mlflow.sklearn
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, Schema
from sklearn.ensemble import RandomForestRegressor

_REQUIREMENTS = [f"{name}=={version(name)}" for name in ("numpy", "pandas", "scikit-learn", "skops")]


def _save_model(path: str, mlflow_model: Any, packed: bytes, features: Sequence[str]) -> None:
    """MLflow describes an empty forest, and the packed one takes its place.

    Left to MLflow, each forest would be written uncompressed and read back: 8 MB and two seconds, in turn.
    """
    mlflow.sklearn.save_model(
        RandomForestRegressor(),
        path,
        mlflow_model=mlflow_model,
        signature=ModelSignature(
            Schema([ColSpec("double", name) for name in features]), Schema([ColSpec("double", "hypervolume")])
        ),
        pip_requirements=_REQUIREMENTS,
        serialization_format="skops",
        skops_trusted_types=["sklearn.tree._tree.Tree"],
    )
    Path(path, mlflow_model.flavors["sklearn"]["pickled_model"]).write_bytes(packed)


def log_forest(run_id: str, packed: bytes, features: Sequence[str]) -> str:
    """Log the contents of a skops file, and return the model's URI."""
    flavor = SimpleNamespace(__name__=mlflow.sklearn.__name__, save_model=_save_model)
    return Model.log(None, flavor, name="forest", run_id=run_id, packed=packed, features=features).model_uri
