"""One run's link between a compiled loop and the Loop that owns its budget."""

import copy
from collections.abc import Callable
from functools import cache

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.operators.archive import Archive
from paretune.operators.genotype import Genotype
from paretune.operators.survival import Survival
from paretune.optimisers.evolution.evaluator import TRUSTED, UNTIL_STOP, new_evaluator, unread
from paretune.optimisers.loop import Loop
from paretune.optimisers.running_front import RunningFront

_LEAST_JOURNAL, _JOURNAL_OF_ALL = 100, 2048


class Evaluations:
    """At most `batch` rows are evaluated at once. An `archive` is its rule with its size."""

    def __init__(self, loop: Loop, batch: int, archive: tuple[Survival, int] | None) -> None:
        problem, self._loop = loop.problem, loop
        self.genotype = genotype = Genotype(problem.variables)
        self._native = problem.native(genotype.columns)
        # Without a kernel, the Loop sees the constraints and keeps them.
        constraints = len(problem.constraint_names) if self._native else 0
        self._values = problem.objectives + constraints
        self._repairs = type(problem).repaired is not Problem.repaired
        self._archive, self._all, journal = None, None, None
        if loop.archive and self._native:  # The Loop's history does not see the kernel's evaluations.
            self._all = loop.archive = RunningFront(problem.objectives, loop.checkpoints)
            journal, self._journalled = self.new_rows(_JOURNAL_OF_ALL), 0
        elif archive and not loop.archive:
            rule, size = archive
            journal = self.new_rows(max(size, _LEAST_JOURNAL))
            rows = self.new_rows(size + len(journal))
            self._archive = Archive(rows, genotype.violation_at, problem.objectives, size, rule)
        questions = self.new_rows(batch)
        self._parts = cache(lambda count: (questions[:count], *self._split(questions[:count])))
        answer, pause, stop = self._callbacks = self._answer, self._pause, self._stop
        signs = problem.as_shown(np.ones(problem.objectives))
        self.evaluator = new_evaluator(
            questions, genotype.violation_at, signs, answer, pause, journal, self._native, constraints, stop
        )
        self._members: Callable[[int, int], Floats] | None = None
        self.has_archive = self._archive is not None
        if self.has_archive:
            self._count_down(0)

    def stop_for(self, members: Callable[[int, int], Floats]) -> None:
        """Note the front at each checkpoint. `members` gets it and its last row, and gives the population."""
        self._members = members
        self._count_down(0)

    def _count_down(self, spent: int) -> None:
        coming = self._loop.stops[len(self._loop.noted) :]
        self.evaluator.counts[UNTIL_STOP] = coming[0] - spent if coming else 0

    def _stop(self, row: int) -> None:
        spent = self._loop.stops[len(self._loop.noted)]
        if self._archive:
            members = self._with_unread(copy.deepcopy(self._archive))
        else:
            assert self._members
            members = self._members(spent, row)
        violations, objectives, _ = self._split(members)
        self._loop.noted[spent] = Front.of(objectives[violations <= 0]).objectives
        self._count_down(spent)

    def _with_unread(self, archive: Archive) -> Floats:
        archive.add(unread(self.evaluator))
        return archive.rows()

    def new_rows(self, count: int) -> Floats:
        return self.genotype.new_rows(count, self._values)

    def _split(self, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """Violations, objectives and constraints."""
        values, objectives = rows[:, self.genotype.violation_at :], self._loop.problem.objectives
        return values[:, 0], values[:, 1 : 1 + objectives], values[:, 1 + objectives : 1 + self._values]

    def _answer(self, count: int) -> None:
        rows, violations, objectives, constraints = self._parts(count)
        evaluation = self._loop.evaluate(self.genotype.designs(rows))
        objectives[...], violations[...] = evaluation.F, evaluation.violation
        if self._repairs:
            rows[:, : self.genotype.size] = self.genotype.genes(evaluation.X)
        if self._native:
            constraints[...] = evaluation.G
            self.evaluator.counts[TRUSTED] |= evaluation.succeeded.all()

    def _pause(self, count: int) -> None:
        if self._archive:
            self._archive.add(self.evaluator.journal[:count])
        elif self._all:
            places = np.flatnonzero(self._split(self.evaluator.journal[:count])[0] <= 0)
            _, objectives, constraints = self._split(rows := self.evaluator.journal[places])
            self._all.add(self._journalled + places + 1, objectives, self.genotype.designs(rows), constraints)
            self._journalled += count

    def front(self, members: Floats) -> Front:
        """The run's front, from its archive or else from these rows of its last population."""
        # These refer back to this object, whose arrays would then wait for the garbage collector.
        del self._callbacks, self._parts, self._members
        if self._archive:
            members = self._with_unread(self._archive)
        elif self._all:
            self._pause(len(unread(self.evaluator)))
            if self.evaluator.counts[TRUSTED]:
                return self._loop.archived()
        feasible = members[self._split(members)[0] <= 0]
        (_, objectives, constraints), designs = self._split(feasible), self.genotype.designs(feasible)
        if not self.evaluator.counts[TRUSTED]:
            return self._loop.front(objectives, designs)
        return Front.of(objectives, self.genotype.variables.compact(designs), constraints)
