"""Surrogate-assisted search for evaluations that happen elsewhere, in batches or days apart."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock
from numpy.typing import ArrayLike

from paretune.core.arrays import Floats
from paretune.core.digests import DEFAULT_SEED
from paretune.core.errors import InputError
from paretune.core.front import Evaluation, Front
from paretune.core.problem import Names, Problem
from paretune.io.evaluation_table import evaluations_table, reasons
from paretune.io.evaluations import given_designs, given_evaluations, read_evaluations
from paretune.io.paths import expanded
from paretune.io.secrets import redact
from paretune.optimisers.ask_tell_state import FORMAT_VERSION, State, Told
from paretune.optimisers.surrogate.search import SurrogateSearch
from paretune.optimisers.surrogate_rvea import MOST_IN_BATCH, SurrogateRvea
from paretune.problems.own import variables_of

ROUNDING = 1e-3  # a told point answers a pending one that is within this share of each variable's range
_FEWEST_DECIMALS = 4  # A point with fewer was chosen, and not copied from a table.
_LAST_DIGITS = 1e-13


def _optimiser(settings: dict[str, Any]) -> SurrogateRvea:
    return SurrogateRvea.checked({key: value for key, value in settings.items() if key != "kind"}, "")


def _new_state(
    lower: Any = None,
    upper: Any = None,
    dimension: int | None = None,
    variables: Any = None,
    objectives: Names = 2,
    constraints: Names = 0,
    maximise: Sequence[int | str] = (),
    seed: int = DEFAULT_SEED,
    **settings: Any,
) -> State:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed={seed!r} must be a whole number from 0.")
    named = variables if isinstance(variables, Mapping) else None  # A list names the columns of a box.
    problem = Problem(
        "AskTell",
        variables_of(named, lower, upper, dimension, "A new AskTell"),
        objectives,
        maximise,
        constraints,
    )
    optimiser = _optimiser(settings | {"variables": None if named else variables})
    optimiser.check(problem, 0)
    try:
        plain = json.loads(json.dumps(optimiser.settings()))
    except TypeError:
        raise InputError(
            "AskTell keeps its settings as text. Name your surrogate as 'module:object'."
        ) from None
    return State(
        format=FORMAT_VERSION,
        lower=problem.lower.tolist(),
        upper=problem.upper.tolist(),
        variables=json.loads(json.dumps(problem.variables.description())) if named else {},
        objectives=problem.objectives,
        objective_names=[] if isinstance(objectives, Integral) else list(problem.objective_names),
        constraint_names=list(problem.constraint_names),
        maximise=[index + 1 for index in problem.maximised],
        seed=seed,
        settings=plain,
    )


def _arguments(state: State) -> dict[str, Any]:
    """What would start this state."""
    settings = dict(_optimiser(state.settings))
    shape = (
        {"variables": state.variables} if state.variables else {"lower": state.lower, "upper": state.upper}
    )
    names = {"objectives": state.objective_names or state.objectives, "constraints": state.constraint_names}
    return settings | shape | names | {"maximise": state.maximise, "seed": state.seed, "initial": None}


def _check_same(path: Path, state: State, given: dict[str, Any]) -> None:
    stored = _arguments(state)
    box: dict[str, Any] = {} if state.variables else {"dimension": len(state.lower)}
    # The file alone never makes us import code.
    if "surrogate" not in given and re.search(
        r'"[^"]*\w:[^"]*"', json.dumps(state.settings.get("surrogate"))
    ):
        raise InputError(f"{path} uses your code. Repeat surrogate={stored['surrogate']!r} to open it.")
    if given.get("objectives") == state.objectives:
        given = given | {"objectives": stored["objectives"]}
    elif not state.objective_names and np.shape(given.get("objectives", 0)) == (state.objectives,):
        stored["objectives"] = state.objective_names = list(
            given["objectives"]
        )  # Format 1 did not keep them.
    wanted = _arguments(_new_state(**stored | box | given))
    for key in (key for key in stored if json.dumps(wanted.get(key)) != json.dumps(stored[key])):
        raise InputError(
            f"{path} was started with {key}={stored[key]}. Leave '{key}' out, or name a new file."
        )


def _search(state: State) -> SurrogateSearch:
    """A search that follows from the file alone, so that it cannot matter when the file was opened."""
    search = _optimiser(state.settings).new_search(state.problem(), 0, state.seed)
    search.model.switches = tuple(switch for _, switch in state.switches)
    search.pending = state.pending
    for point in [*state.pending, *state.cancelled, *(one.asked for one in state.evaluations)]:
        search.archive.claim(np.array(point))
    search.tell(state.told())
    return search


def _take_pending(state: State, point: list[float], problem: Problem) -> list[float] | None:
    """Remove the pending point that this one stands for, if there is one."""
    variables = problem.variables
    reach = ROUNDING * (variables.search_upper - variables.search_lower) * (variables.types == "real")
    pending = np.reshape(state.pending, (-1, len(point)))
    gaps = np.abs(variables.to_search(pending) - variables.to_search(np.array(point)))
    near = np.flatnonzero((gaps <= reach).all(axis=1))
    return state.pending.pop(near[gaps[near].sum(axis=1).argmin()]) if len(near) else None


def _places(state: State, point: list[float], problem: Problem, known: Floats) -> list[int]:
    """Of the evaluations of this point, which may be given as it was told or as it was asked.

    `known` has both forms of each. A text file may have cost the point its last digits.
    """
    reach = _LAST_DIGITS * np.abs(point) * (problem.variables.types == "real")
    told, asked = (np.abs(known - point) <= reach).all(axis=2).T
    return np.flatnonzero(told if told.any() else asked).tolist()


def _places_as_printed(point: list[float], known: Floats) -> list[int]:
    """Of the evaluations of the one point that gives this when it is rounded, as tables print it."""
    for decimals in range(12, _FEWEST_DECIMALS - 1, -1):
        if point == np.round(point, decimals).tolist() != np.round(point, _FEWEST_DECIMALS - 1).tolist():
            alike = np.flatnonzero((known.round(decimals) == point).all(axis=2).any(axis=1))
            if len(np.unique(known[alike, 0], axis=0)) == 1:
                return alike.tolist()
    return []


def _both_forms(state: State) -> Floats:
    return np.reshape([(one.point, one.asked) for one in state.evaluations], (-1, 2, len(state.lower)))


def _replace(state: State, changes: Mapping[int, list[Told]]) -> None:
    """Put other evaluations in these places. The old ones move to `corrected`, so that nothing is lost."""
    new = [one for own in changes.values() for one in own]
    state.corrected += [old for place in changes if (old := state.evaluations[place]) not in new]
    state.evaluations = [one for at, old in enumerate(state.evaluations) for one in changes.get(at, [old])]


def _record(state: State, evaluation: Evaluation, *, corrects: bool = True) -> None:
    """New results for a point take the place of its earlier ones, or else are left out."""
    problem, known, added = state.problem(), _both_forms(state), []
    shown, succeeded, why = problem.as_shown(evaluation.F), evaluation.succeeded, reasons(evaluation)
    changes: dict[int, list[Told]] = {}
    for row, point in enumerate(evaluation.X.tolist()):
        one = Told(point=point, asked=point, values=None, violation=0, reason=redact(why[row]))
        if succeeded[row]:
            one.values, one.violation = shown[row].tolist(), float(evaluation.violation[row])
            one.constraints = (np.isfinite(evaluation.G[row]).all() and evaluation.G[row].tolist()) or None
        places = _places(state, point, problem, known)
        asked = None if places else _take_pending(state, point, problem)
        if asked or not (places := places or _places_as_printed(point, known)):
            one.asked = asked or point
            added.append(one)
            continue
        earlier = [state.evaluations[place] for place in places]
        one.point, one.asked = earlier[0].point, earlier[0].asked
        if state.settings.get("noisy") and all(told.values for told in (one, *earlier)):
            added += [one] * (one not in earlier)  # another measurement
        elif corrects:
            changes = {place: [] for place in places} | changes
            changes[places[0]].append(one)
    _replace(state, changes)
    state.evaluations += added


def _add_initial(state: State, initial: Any) -> None:
    if isinstance(initial, pd.DataFrame):
        evaluation = given_evaluations(initial, None, None, state.problem(), state.variable_names())
    else:
        evaluation = read_evaluations(
            expanded(initial), state.problem(), None, state.settings.get("variables")
        )
    _record(state, evaluation, corrects=False)


def _as_asked(state: State, points: Floats) -> Any:
    return pd.DataFrame(state.problem().variables.lists(points)) if state.variables else points


class AskTell:
    """Asking and telling. Users get the subclass in jobs/ask_tell.py, which describes the arguments."""

    def __init__(
        self,
        path: str | Path,
        lower: ArrayLike | None = None,
        upper: ArrayLike | None = None,
        *,
        dimension: int | None = None,
        variables: Mapping[str, Any] | Sequence[str] | None = None,
        objectives: Names | None = None,
        constraints: Names | None = None,
        maximise: Sequence[int | str] | None = None,
        initial: str | Path | pd.DataFrame | None = None,
        seed: int | None = None,
        **settings: Any,
    ) -> None:
        self.path = expanded(path).resolve()
        shape = {"lower": lower, "upper": upper, "dimension": dimension, "variables": variables, "seed": seed}
        shape |= {"objectives": objectives, "constraints": constraints, "maximise": maximise}
        given: dict[str, Any] = {key: value for key, value in shape.items() if value is not None} | settings
        with self._turn():
            if exists := self.path.exists():
                _check_same(self.path, state := State.read(self.path), given)
            else:
                state = _new_state(**given)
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

    def ask(self, count: int | None = None) -> Any:
        """New points, one per row, in a DataFrame for named variables and else in an array.

        Args:
            count: How many; `batch` by default. None of them was asked or told before.
        """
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
        return _as_asked(state, points)

    def tell(self, points: Any, values: Any = None, violations: Any = None) -> None:
        """Record evaluations, asked for or not, in any order. Telling a point again corrects it.

        With `noisy`, that adds a measurement instead.

        Args:
            points: A row per point. A table is read by its columns' names, and may hold the values too.
            values: The objectives, and then any constraints. NaN marks a failure.
            violations: In place of constraints: above 0 for an infeasible point.
        """
        with self._turn():
            state = State.read(self.path)
            _record(
                state, given_evaluations(points, values, violations, state.problem(), state.variable_names())
            )
            state.write(self.path)

    def fail(self, points: Any, reason: str = "") -> None:
        """Record that evaluations failed.

        Args:
            points: As for `tell`.
            reason: What went wrong, for the table of evaluations.
        """
        with self._turn():
            problem = (state := State.read(self.path)).problem()
            X = given_designs(points, problem, state.variable_names(), "fail")
            F, G = (
                np.full((len(X), width), np.nan) for width in (state.objectives, len(state.constraint_names))
            )
            _record(state, Evaluation.of(X, F, G, [str(reason)] * len(X)))
            state.write(self.path)

    def withdraw(self, points: Any) -> None:
        """Take back evaluations that should never have been told, such as those of a mistyped point.

        Args:
            points: Some rows of `evaluations`, or their variables.
        """
        with self._turn():
            problem = (state := State.read(self.path)).problem()
            known, places = _both_forms(state), []
            given = given_designs(points, problem, state.variable_names(), "withdraw")
            for number, point in enumerate(given.tolist(), 1):
                if not (own := _places(state, point, problem, known)):
                    raise InputError(f"Point {number} was not told, so it cannot be withdrawn.")
                places += own
            _replace(state, {place: [] for place in places})
            state.write(self.path)

    def cancel(self, points: Any = None) -> None:
        """Give up pending points, so that the search no longer counts on their results.

        Args:
            points: Some of those that `pending` gives; all by default.
        """
        with self._turn():
            problem = (state := State.read(self.path)).problem()
            given = (
                state.pending
                if points is None
                else given_designs(points, problem, state.variable_names(), "cancel").tolist()
            )
            for number, point in enumerate(list(given), 1):
                if not (asked := _take_pending(state, point, problem)):
                    raise InputError(f"Point {number} is not pending, so it cannot be cancelled.")
                state.cancelled.append(asked)
            state.write(self.path)

    def pending(self) -> Any:
        """The points that were asked for and not yet told, as `ask` gave them."""
        state = State.read(self.path)
        return _as_asked(state, np.reshape(state.pending, (-1, len(state.lower))))

    def evaluations(self) -> pd.DataFrame:
        """All that was told: variables, objectives, constraints, violation, status and reason.

        They are in the order in which they were first told. A failure has no values.
        """
        state = State.read(self.path)
        return evaluations_table(state.problem(), state.told())

    def front(self) -> pd.DataFrame:
        """The feasible, non-dominated rows of `evaluations`, without their status and reason."""
        return self._front(State.read(self.path))

    def _front(self, state: State) -> pd.DataFrame:
        told = state.told()
        if state.settings.get("noisy"):  # The luckiest draws are not the best designs.
            told = told._replace(F=_search(state).estimates())
        feasible = np.flatnonzero(told.violation <= 0)
        rows = Front.of(told.F[feasible], feasible).solutions
        return evaluations_table(state.problem(), told).iloc[rows, :-2]

    def switches(self) -> pd.DataFrame:
        """When each model of `adaptive` took charge of each objective, and on what evidence."""
        state = State.read(self.path)
        return pd.DataFrame([switch.as_row(count, state.objectives) for count, switch in state.switches])
