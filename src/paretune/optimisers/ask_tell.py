"""Surrogate-assisted search for evaluations that happen elsewhere, in batches or days apart."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.base.settings import conf
from paretune.io.paths import expanded
from paretune.io.samples import columns_by_name
from paretune.optimisers.ask_tell_state import FORMAT_VERSION, Evaluation, State
from paretune.optimisers.surrogate_rvea import MOST_IN_BATCH, SurrogateRvea
from paretune.optimisers.surrogate_search import Search
from paretune.optimisers.surrogate_start import check_within, read_evaluations
from paretune.problems.own import checked_box, checked_objectives, maximised_indices
from paretune.problems.problem import Front

ROUNDING = 1e-3  # a told point answers a pending one that is within this share of each variable's range


def _optimiser(settings: dict[str, Any]) -> SurrogateRvea:
    return SurrogateRvea.checked(conf("optimiser", "surrogate_rvea") | settings, "")


def _new_state(
    lower: Any = None,
    upper: Any = None,
    dimension: int | None = None,
    objectives: int = 2,
    maximise: Sequence[int] = (),
    seed: int = conf("", "common")["seed"],
    **settings: Any,
) -> State:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed={seed!r} must be a whole number from 0.")
    low, high = checked_box(lower, upper, dimension, "A new AskTell")
    count, optimiser = checked_objectives(objectives, "AskTell"), _optimiser(settings)
    optimiser.new_search(low, high, count, seed)
    try:
        plain = json.loads(json.dumps(optimiser.settings()))
    except TypeError:
        raise InputError(
            "AskTell keeps its settings as text. Name your surrogate as 'module:object'."
        ) from None
    numbers = [index + 1 for index in maximised_indices(maximise, count, "AskTell")]
    box = {"lower": low.tolist(), "upper": high.tolist()}
    return State(format=FORMAT_VERSION, **box, objectives=count, maximise=numbers, seed=seed, settings=plain)


def _check_same(path: Path, state: State, given: dict[str, Any]) -> None:
    def flat(one: State) -> dict[str, Any]:
        return (
            conf("optimiser", "surrogate_rvea")
            | one.settings
            | one.model_dump(include={"lower", "upper", "objectives", "maximise", "seed"})
        )

    stored = {key: value for key, value in flat(state).items() if key != "initial"}
    # The file alone never makes us import code.
    if "surrogate" not in given and re.search(
        r'"[^"]*\w:[^"]*"', json.dumps(state.settings.get("surrogate"))
    ):
        raise InputError(f"{path} uses your code. Repeat surrogate={stored['surrogate']!r} to open it.")
    stored_and_given: dict[str, Any] = stored | {"dimension": len(state.lower)} | given
    wanted = flat(_new_state(**stored_and_given))
    for key in (key for key in stored if wanted[key] != stored[key]):
        raise InputError(
            f"{path} was started with {key}={stored[key]}. Leave '{key}' out, or name a new file."
        )


def _rows(given: Any, width: int, name: str) -> Floats:
    try:
        rows = np.atleast_2d(np.array(given, float))
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] != width:
        raise InputError(f"tell needs {name} as rows of {width} numbers.")
    return rows


def _search(state: State) -> Search:
    """A search that follows from the file alone, so that it cannot matter when the file was opened."""
    lower, upper, told = np.array(state.lower), np.array(state.upper), state.evaluations
    search = _optimiser(state.settings).new_search(lower, upper, state.objectives, state.seed)
    search.model.switches = tuple(switch for _, switch in state.switches)
    search.pending = state.pending
    for point in [*state.pending, *(one.asked for one in told)]:
        search.archive.claim(np.array(point))
    if told:
        values = np.array([one.values or [np.nan] * state.objectives for one in told])
        values[:, [number - 1 for number in state.maximise]] *= -1
        search.archive.add(
            np.array([one.point for one in told]), values, np.array([one.violation for one in told])
        )
    return search


def _told(state: State, points: Any, values: Any, violations: Any) -> tuple[Floats, Floats, Floats]:
    """What `tell` was given, as arrays. Tables are matched by their columns' names, and by their index."""
    if values is None:
        values = points
        violations = points.get("violation") if violations is None and hasattr(points, "get") else violations
    elif violations is None and isinstance(values, pd.DataFrame):
        violations = values.get("violation")
    if isinstance(points, pd.DataFrame) and points.index.is_unique:
        values, violations = (
            one.loc[points.index]
            if isinstance(one, pd.DataFrame | pd.Series)
            and one.index.sort_values().equals(points.index.sort_values())
            else one
            for one in (values, violations)
        )
    variables, objectives = state.column_names()
    points = _rows(columns_by_name(points, variables, "points"), len(variables), "points")
    values = _rows(columns_by_name(values, objectives, "values"), len(objectives), "values")
    violations = _rows(np.reshape(0 if violations is None else violations, (-1, 1)), 1, "violations")[:, 0]
    if len(values) != len(points) or len(violations) not in (1, len(points)):
        raise InputError(f"tell has {len(points)} points, so it needs as many rows of values or violations.")
    check_within(points, np.array(state.lower), np.array(state.upper), "tell")
    return points, values, np.resize(violations, len(points))


def _record(state: State, points: Floats, values: Floats, violations: Floats) -> None:
    """New results for a point take the place of its earlier ones, which move to `corrected`."""
    earlier = defaultdict(list)
    for one in state.evaluations:
        earlier[tuple(one.point)].append(one)
    reach, told = ROUNDING * (np.array(state.upper) - state.lower), []
    for point, row, violation in zip(points.tolist(), values, violations, strict=True):
        if same := earlier.get(tuple(point)):
            asked = same[0].asked
        else:
            gaps = np.abs(np.reshape(state.pending, (-1, len(point))) - point)
            near = np.flatnonzero((gaps <= reach).all(axis=1))
            asked = state.pending.pop(near[gaps[near].sum(axis=1).argmin()]) if len(near) else point
        result = (row.tolist(), float(violation)) if np.isfinite([*row, violation]).all() else (None, 0.0)
        told.append(Evaluation(point=point, asked=asked, values=result[0], violation=result[1]))
    superseded = [
        old
        for point in dict.fromkeys(tuple(one.point) for one in told)
        for old in earlier[point]
        if old not in told
    ]
    state.corrected += superseded
    state.evaluations = [one for one in state.evaluations if not any(one is old for old in superseded)]
    state.evaluations += [one for one in told if one not in earlier[tuple(one.point)]]


def _add_initial(state: State, initial: Any) -> None:
    if isinstance(initial, pd.DataFrame):
        points, values, violations = _told(state, initial, None, None)
    else:
        names = state.objective_names, state.settings.get("variables")
        box = np.array(state.lower), np.array(state.upper)
        points, values, given = read_evaluations(Path(initial), *names, *box, state.objectives)
        violations = np.zeros(len(points)) if given is None else given
    known = {tuple(one.point) for one in state.evaluations}
    new = np.array([tuple(point) not in known for point in points.tolist()])
    _record(state, points[new], values[new], violations[new])


class AskTell:
    """A search whose state is the file `path`. Each call reads and writes it, under a lock.

    A new file needs `lower` and `upper`. It also takes `dimension`, `objectives` (a count), `maximise`
    (objectives by number, from 1), `seed`, and the keys of surrogate_rvea; `surrogate` starts as `adaptive`.
    The evaluations in the table `initial` are told, unless the file has their points already.
    An existing file needs nothing else, and refuses settings that differ from its own.
    """

    def __init__(self, path: str | Path, lower: Any = None, upper: Any = None, **settings: Any) -> None:
        self.path = expanded(path).resolve()
        given = {key: value for key, value in {"lower": lower, "upper": upper}.items() if value is not None}
        initial = settings.pop("initial", None)
        columns = settings.pop("objectives") if isinstance(settings.get("objectives"), list | tuple) else None
        settings |= {"objectives": len(columns)} if columns else {}
        with self._turn():
            if exists := self.path.exists():
                _check_same(self.path, state := State.read(self.path), given | settings)
            else:
                state = _new_state(**given, **settings)
                state.objective_names = list(columns or ())
            if initial is not None:
                _add_initial(state, initial)
            if initial is not None or not exists:
                state.write(self.path)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock")):
                yield
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror or error}.") from None

    def ask(self, count: int | None = None) -> Floats:
        """New points, one per row: `count` of them, or else `batch`. None was asked or told before."""
        if count is not None and not (isinstance(count, Integral) and 1 <= count <= MOST_IN_BATCH):
            raise InputError(f"ask gives 1 to {MOST_IN_BATCH:,} points, not {count!r}.")
        with self._turn():
            state = State.read(self.path)
            search, optimiser = _search(state), _optimiser(state.settings)
            optimiser.check_size(len(search.archive))
            points = search.propose(count or optimiser.batch)
            state.pending += points.tolist()
            state.switches += [
                (len(state.evaluations), new) for new in search.model.switches[len(state.switches) :]
            ]
            state.write(self.path)
        return points

    def tell(self, points: Any, values: Any = None, violations: Any = None) -> None:
        """Record evaluations, asked for or not, in any order. NaN marks a failure.

        A violation above 0 marks a point as infeasible. Tables are read by their columns' names, and one
        table may hold everything. Telling a point again corrects it.
        """
        with self._turn():
            state = State.read(self.path)
            _record(state, *_told(state, points, values, violations))
            state.write(self.path)

    def pending(self) -> Floats:
        """The points that were asked for and not yet told."""
        state = State.read(self.path)
        return np.reshape(state.pending, (-1, len(state.lower)))

    def evaluations(self) -> pd.DataFrame:
        """All that was told, as x1, ..., f1, ..., violation. The objectives of a failure are missing."""
        state = State.read(self.path)
        variables, objectives = state.column_names()
        rows = [
            [*one.point, *(one.values or [np.nan] * state.objectives), one.violation]
            for one in state.evaluations
        ]
        return pd.DataFrame(rows, columns=[*variables, *objectives, "violation"], dtype=float)

    def front(self) -> pd.DataFrame:
        """The feasible, non-dominated rows of `evaluations`."""
        state, table = State.read(self.path), self.evaluations()
        values = table[state.column_names()[1]].to_numpy(copy=True)
        values[:, [number - 1 for number in state.maximise]] *= -1
        return table.iloc[Front.of(values, np.arange(len(table)), table["violation"].to_numpy()).solutions]

    def switches(self) -> pd.DataFrame:
        """When each model of `adaptive` took charge of each objective, and on what evidence."""
        state = State.read(self.path)
        return pd.DataFrame([switch.as_row(count, state.objectives) for count, switch in state.switches])
