"""The forests that users get: scikit-learn's, fitted to all problems."""

from collections.abc import Iterator, Sequence
from zipfile import ZIP_DEFLATED

import numpy as np
import pandas as pd

from paretune.core.digests import derive_seed
from paretune.core.errors import JobError
from paretune.landscapes.forest import FEWEST_TO_SPLIT, TRIED_SHARE
from paretune.landscapes.prediction import FittedForest, Protocol
from paretune.runs.executors.executor import Pool
from paretune.runs.task import Failure, Result, Task


def _fit(table: pd.DataFrame, target: pd.Series, trees: int, seed: int) -> Result:
    import skops.io
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        trees, max_features=TRIED_SHARE, min_samples_split=FEWEST_TO_SPLIT, random_state=seed
    )
    packed = skops.io.dumps(forest.fit(table, target), compression=ZIP_DEFLATED, compresslevel=1)
    return {"packed": np.frombuffer(packed, np.uint8)}


def packed_forests(models: Sequence[FittedForest], protocol: Protocol, pool: Pool) -> Iterator[bytes]:
    """Each model as a skops file. These are not stored as runs, since their bytes never repeat."""
    futures = []
    for model in models:
        case, seed = model.case, derive_seed(protocol.seed, "final")
        arguments = (case.table[list(model.importances)], case.target, protocol.trees, seed)
        futures.append(pool.submit(Task(case.label, case.label, _fit, arguments)))
    for model, future in zip(models, futures, strict=True):
        if isinstance(outcome := future.result().outcome, Failure):
            raise JobError(f"The forest for {model.case.label} failed.\n{outcome.message}")
        yield outcome["packed"].tobytes()
