"""What a tournament truly did, gathered for its methods paragraph."""

import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version

import numpy as np
import pandas as pd

from paretune.core.problem import Problem
from paretune.indicators.frame import Frame
from paretune.indicators.scorer import Scorer
from paretune.io.secrets import redact
from paretune.jobs.scoring import Scoring, ScoringConfig
from paretune.rating.contest import Contest
from paretune.rating.friedman import RankTest
from paretune.rating.paper_table import Measured
from paretune.rating.rules import Rules
from paretune.report.cells import listed
from paretune.report.methods import Entrant, Instance, Protocol
from paretune.workspace.plain import plain

_STATED_OPTIONS = ("objectives", "dimension", "maximise")  # with each problem
# By the start of the module that defines a problem.
_SUITES = {
    "pymoo.problems.multi.zdt": "zdt",
    "pymoo.problems.many.dtlz": "dtlz",
    "pymoo.problems.many.wfg": "wfg",
    "pymoo.": "pymoo",
    "jmetal.": "jmetalpy",
    "paretune.problems.bbob": "coco-experiment",
}


def _suite(problem: Problem) -> str:
    module = type(getattr(problem, "original", problem)).__module__
    return next((suite for start, suite in _SUITES.items() if module.startswith(start)), "")


def _reference(scorer: Scorer, scoring: Scoring) -> str:
    name, frame = scorer.problem.name, scorer.frame
    given = scoring.given_frames.get(name)
    if not frame or frame.reference is None:
        return ""
    if frame.found:
        return "earlier" if scorer.is_fixed else "union"
    return "given" if name in scoring.given_fronts or (given and given.reference is not None) else "known"


def _corners(scorer: Scorer, scoring: Scoring) -> str:
    frame = scorer.frame
    if not frame or frame.reference is None:
        return ""
    if scorer.problem.name in scoring.given_frames:
        own = Frame.of_front(frame.reference)
        return "front" if np.allclose(frame.scale(np.array([own.near, own.far])).T, [0, 1]) else "given"
    if scorer.problem.corners():
        return "suite"
    return "front" if frame.margin else "random"


def _instance(scorer: Scorer, scoring: Scoring) -> Instance:
    problem, suite = scorer.problem, _suite(scorer.problem)
    return Instance(
        name=problem.name,
        suite=suite,
        objectives=scorer.objectives,
        maximised=len(problem.maximised),
        variables=len(problem.variables),
        position_variables=vars(problem)["original"].k if suite == "wfg" else 0,
        constraints=len(problem.constraint_names),
        reference=_reference(scorer, scoring),
        corners=_corners(scorer, scoring),
        box=1 + scorer.frame.margin if scorer.frame else None,
        has_penalties=bool(scorer.left_out),
    )


def _scoring_sentences(rules: Rules) -> list[str]:
    """On the keys that change what is scored of a run. The paragraph has them before the indicators."""
    counts = listed([f"{count:,}" for count in rules.checkpoints], 20)
    sentences = {
        "A run's front was the non-dominated set of all that it evaluated.": rules.archive,
        f"Fronts were thinned to at most {rules.front_size} points, by keeping each objective's "
        "extremes and then always the point farthest from those kept.": rules.front_size,
        f"The games behind the ratings were played after {counts} evaluations, all with equal "
        "weight; the tables and ranks are of the final fronts.": rules.anytime,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def protocol_of(
    scoring: Scoring,
    contest: Contest,
    runs: pd.DataFrame,
    entrants: Mapping[str, Entrant],
    measures: Sequence[Measured],
    tests: Mapping[str, RankTest],
    against: str,
    tuning: str,
) -> Protocol:
    """`runs` has the form of indicators.csv. Results made elsewhere have no `entrants`."""
    config = scoring.job.config
    assert isinstance(config, ScoringConfig)
    problems = [_instance(scorer, scoring) for scorer in contest.scorers]
    used = {problem.suite for problem in problems} | {entered.kind for entered in entrants.values()}
    packages = ["paretune", "moocore", "scipy", *sorted(used & {"pymoo", "jmetalpy", "coco-experiment"})]
    options = {name: value for name, value in config.problem_options.items() if name not in _STATED_OPTIONS}
    return Protocol(
        players=contest.players,
        entrants=entrants,
        tuning=tuning,
        problems=problems,
        problem_options=redact(plain(options)),
        runs=runs,
        evaluations=config.evaluations,
        seed=config.seed,
        scoring=_scoring_sentences(scoring.rules),
        games=contest.scorers[0].indicators,
        measures=measures,
        tests=list(tests.values()),
        against=against,
        versions={name: version(name) for name in packages} | {"Python": platform.python_version()},
    )
