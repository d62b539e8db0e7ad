"""How a compiled loop has rows evaluated: by a linked kernel where there is one, and else by Python."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import step
from paretune.kernels.intrinsics import call_python
from paretune.kernels.linking import UNLINKED, Link, call
from paretune.operators.genotype import copy_row
from paretune.problems.native import Native

_ROWS_BETWEEN_PAUSES = 2**16  # Python sees a Ctrl-C only during a pause.
TRUSTED, _NOTED, UNTIL_STOP = range(3)


class Evaluator(NamedTuple):
    native: Link
    constants: Floats
    signs: Floats  # that make each of the kernel's objectives one to minimise
    counts: (
        Array  # whether the kernel may take over from Python; rows since the last pause; rows until `stop`
    )
    violation_at: int
    values: int  # objectives and constraints in a row
    questions: Floats  # copies of rows, for `answer` to fill in
    answer: int  # the `id` of a Python function of their number
    journal: Floats  # the rows since the last pause, if anyone wants them
    pause: int  # likewise
    stop: int  # the `id` of a Python function of the last row before a checkpoint


def new_evaluator(
    questions: Floats,
    violation_at: int,
    signs: Floats,
    answer: Callable[[int], None],
    pause: Callable[[int], None],
    journal: Floats | None = None,
    native: Native | None = None,
    constraints: int = 0,
    stop: Callable[[int], None] | None = None,
) -> Evaluator:
    """The caller must keep `answer`, `pause` and `stop` alive. `stop` needs a count in UNTIL_STOP."""
    return Evaluator(
        native.link if native else UNLINKED,
        native.constants if native else np.empty(0),
        signs,
        np.zeros(3, np.int64),
        violation_at,
        len(signs) + constraints,
        questions,
        id(answer),
        questions[:0] if journal is None else journal,
        id(pause),
        id(stop),
    )


@step
def _sum_violation(evaluator: Evaluator, row: Floats) -> None:
    values, violation = row[evaluator.violation_at + 1 :], 0.0
    for objective in range(len(evaluator.signs)):
        values[objective] *= evaluator.signs[objective]
    for constraint in range(len(evaluator.signs), evaluator.values):
        violation += 0.0 if values[constraint] <= 0 else values[constraint]
    row[evaluator.violation_at] = violation


@step
def _ask_python(evaluator: Evaluator, rows: Floats, which: Array) -> None:
    for question, row in enumerate(which):
        copy_row(rows[row], evaluator.questions[question])
    call_python(evaluator.answer, len(which))
    for question, row in enumerate(which):
        copy_row(evaluator.questions[question], rows[row])


@step
def _note(evaluator: Evaluator, row: Floats) -> None:
    """Mark a failure, and pass the row on to the journal."""
    values, noted, zero = row[evaluator.violation_at :], evaluator.counts[_NOTED], 0.0
    for column in range(1 + len(evaluator.signs)):
        zero += values[column] * 0.0
    values[0] = max(values[0], 0.0) if zero == 0 else math.inf
    if len(evaluator.journal):
        copy_row(row, evaluator.journal[noted])
    evaluator.counts[_NOTED] = noted + 1
    if noted + 1 == (len(evaluator.journal) if len(evaluator.journal) else _ROWS_BETWEEN_PAUSES):
        evaluator.counts[_NOTED] = 0
        call_python(evaluator.pause, noted + 1)


@step
def evaluate_rows(evaluator: Evaluator, rows: Floats, which: Array) -> None:
    """With a kernel, Python gets only the rows up to the first success, and those that the kernel leaves."""
    done = 0
    while done < len(which):
        if evaluator.counts[TRUSTED]:
            rest = which[done:]
            count = call(evaluator.native, (rows, rest, evaluator.violation_at + 1, evaluator.constants))
            for row in rest[:count]:
                _sum_violation(evaluator, rows[row])
            done += count
        if done < len(which):
            count = 1 if evaluator.native[0] else len(which)
            _ask_python(evaluator, rows, which[done : done + count])
            done += count
    for row in which:
        _note(evaluator, rows[row])
        evaluator.counts[UNTIL_STOP] -= 1
        if evaluator.counts[UNTIL_STOP] == 0:
            call_python(evaluator.stop, row)


def unread(evaluator: Evaluator) -> Floats:
    """The rows in the journal that no pause has seen."""
    return evaluator.journal[: evaluator.counts[_NOTED]]
