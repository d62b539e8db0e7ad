"""What the commands that tune share: their keys, their tuner and their problems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import SkipValidation

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.core.settings import Settings, key
from paretune.jobs.config import Count, File, Problems
from paretune.jobs.job import Job
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig
from paretune.jobs.tuning_subject import Subject
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.catalogue import name_apart
from paretune.rating.referee import Referee
from paretune.rating.standings import check_size
from paretune.tuning.tuners.tuner import Plan, Tuner

_STAGES = 100  # of a search, at which its parallelism is sampled


class SpaceKeys(Settings):
    file: Annotated[
        str | None, key("YAML or irace's parameter format, in place of the optimiser's usual space")
    ] = None
    defaults: Annotated[
        dict[str, Any], key("the player 'default', where it differs from the optimiser's own values")
    ] = {}


@dataclass
class SearchKeys:
    tuner: Annotated[
        str | Mapping[str, Any] | Tuner | type[Tuner], SkipValidation, key("or module:Class")
    ] = "jde"
    budget: Annotated[
        Count | None, key("most runs for the search; by default, what the tuner's plan takes")
    ] = None
    test_problems: Annotated[Problems | None, key("unseen ones, on which winners meet their defaults")] = None


@dataclass
class _SubjectKeys(ScoringConfig):
    optimiser: Annotated[Optimisers, SkipValidation, key("or module:function or module:Class")] = "moead"
    space: Annotated[File | Mapping[str, Any] | None, key("or a YAML or irace file")] = field(
        default_factory=lambda: dict(SpaceKeys())
    )


@dataclass
class TuneConfig(SearchKeys, _SubjectKeys):
    pass


def tuner_of(job: Job, keys: SearchKeys, runs: int) -> Tuner:
    tuner = Tuner.create(keys.tuner)
    job.resolver.note(tuner)
    check_size(tuner.repetitions + 1, (tuner.repetitions + 1) * runs)
    return tuner


def training_and_tests(
    job: Job, config: ScoringConfig, given_tests: Any, optimisers: Sequence[Optimiser]
) -> tuple[list[Problem], list[Problem]]:
    problems = job.resolver.problems(config.problems, config.problem_options, optimisers)
    tests = job.resolver.problems(given_tests, config.problem_options, optimisers) if given_tests else []
    seen = {problem.identity for problem in problems}
    for test in (test for test in tests if test.identity in seen):
        raise InputError(f"{test.name} is in both problems and test_problems. A test problem must be unseen.")
    name_apart(problems + tests)
    return problems, tests


def note_parallelism(job: Job, tuner: Tuner, plans: Sequence[Plan]) -> None:
    """Tell the job how many runs its searches have out at once. A user's tuner may not say."""
    if tuner.is_built_in() or type(tuner).runs_at_once is not Tuner.runs_at_once:
        job.runs_at_once = [
            plan.repetitions * min(tuner.runs_at_once(int(spent), plan.problems), plan.runs_each)
            for plan in plans
            for spent in np.linspace(0, plan.runs_each, _STAGES, endpoint=False)
        ]


class Setup(Subject):
    """A job with one subject. Making one checks all the keys."""

    def __init__(self, job: Job, config: TuneConfig) -> None:
        self._given, self.tuner = job.resolver.optimiser(config.optimiser), tuner_of(job, config, config.runs)
        self.problems, self.tests = training_and_tests(job, config, config.test_problems, [self._given])
        super().__init__(
            job, self._given, config.space, self.problems, self.tests, config.evaluations, self.tuner.initial
        )
        self.scoring = Scoring(job, config, self.problems + self.tests, optimisers=[self.target.optimiser])

    def plan(self, config: TuneConfig, problems: int) -> Plan:
        """The tuner's plan for so many problems. It must have room for all of `tuner.initial`."""
        plan, given = (
            self.tuner.plan(config.budget, problems, config.runs),
            len(self.target.head_start.initial),
        )
        if given >= (room := min(self.tuner.population, plan.runs_each // problems)) and given:
            raise InputError(
                f"tuner.initial has {given} configurations, and the search has room for {room - 1}. "
                f"Give fewer, or raise {'tuner.population' if room == self.tuner.population else 'budget'}."
            )
        return plan

    def open(self, runs: int) -> Referee:
        """Start the job."""
        return self.scoring.open(runs, self.target.space.names, optimiser=self._given, tuner=self.tuner)
