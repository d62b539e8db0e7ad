"""One run's link between a compiled loop and the Loop that owns its budget."""

from functools import cache

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.operators.archive import Archive
from paretune.operators.genotype import Genotype
from paretune.operators.survival import Survival
from paretune.optimisers.evolution.evaluator import TRUSTED, new_evaluator, unread
from paretune.optimisers.loop import Loop

_LEAST_JOURNAL = 100


class Evaluations:
    """At most `batch` rows are evaluated at once. An `archive` is its rule with its size."""

    def __init__(self, loop: Loop, batch: int, archive: tuple[Survival, int] | None) -> None:
        problem, self._loop = loop.problem, loop
        self.genotype = genotype = Genotype(problem.variables)
        self._native = problem.native(genotype.columns)
        constraints = (
            len(problem.constraint_names) if self._native else 0
        )  # The Loop keeps those that it sees.
        self._values = problem.objectives + constraints
        self._repairs = type(problem).repaired is not Problem.repaired
        self._archive, journal = None, None
        if archive:
            rule, size = archive
            journal = self.new_rows(max(size, _LEAST_JOURNAL))
            rows = self.new_rows(size + len(journal))
            self._archive = Archive(rows, genotype.violation_at, problem.objectives, size, rule)
        questions = self.new_rows(batch)
        self._parts = cache(lambda count: (questions[:count], *self._split(questions[:count])))
        self._callbacks = self._answer, self._pause
        signs = problem.as_shown(np.ones(problem.objectives))
        self.evaluator = new_evaluator(
            questions, genotype.violation_at, signs, *self._callbacks, journal, self._native, constraints
        )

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

    def front(self, members: Floats) -> Front:
        """The run's front, from its archive or else from these rows of its last population."""
        if self._archive:
            self._archive.add(unread(self.evaluator))
            members = self._archive.rows()
        feasible = members[self._split(members)[0] <= 0]
        (_, objectives, constraints), designs = self._split(feasible), self.genotype.designs(feasible)
        if not self.evaluator.counts[TRUSTED]:
            return self._loop.front(objectives, designs)
        return Front.of(objectives, self.genotype.variables.compact(designs), constraints)
