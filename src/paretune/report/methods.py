"""The methods paragraph of a tournament. It states only what was done, and cites only what was used."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from paretune.core.thinning import MAX_REFERENCE_POINTS
from paretune.indicators.indicator import Indicator
from paretune.rating.friedman import RankTest
from paretune.rating.paper_table import Measured
from paretune.report.cells import cell_text, counted, listed
from paretune.report.indicator_names import sources_of, title_of
from paretune.report.page import Section
from paretune.report.references import Cited, cite
from paretune.report.style import shorten

_MOST_NAMED = 60
_ALGORITHMS = {
    "nsga2": f"NSGA-II{cite('deb2002')}",
    "nsga3": f"NSGA-III{cite('deb2014')}",
    "sms_emoa": f"SMS-EMOA{cite('beume2007')}",
    "rvea": f"RVEA{cite('cheng2016')}",
    "moead": f"MOEA/D{cite('zhang2007')}",
    "moea": f"configurable evolutionary algorithm, which by default is NSGA-II{cite('deb2002')},",
    "surrogate_rvea": f"surrogate-assisted RVEA{cite('cheng2016')}",
    "unsga3": f"U-NSGA-III{cite('seada2016')}",
    "spea2": f"SPEA2{cite('zitzler2001')}",
    "age_moea": f"AGE-MOEA{cite('panichella2019')}",
    "age_moea2": f"AGE-MOEA-II{cite('panichella2022')}",
    "ctaea": f"C-TAEA{cite('li2019')}",
    "gde3": f"GDE3{cite('kukkonen2005')}",
}
_SUITES = {
    "zdt": f"ZDT{cite('zitzler2000')}",
    "dtlz": f"DTLZ{cite('deb2005')}",
    "wfg": f"WFG{cite('huband2006')}",
    "coco-experiment": f"bbob-biobj{cite('brockhoff2022')}",
    "pymoo": f"pymoo{cite('blank2020')}",
    "jmetalpy": f"jMetalPy{cite('benitez2019')}",
}
_REFERENCES = {
    "known": "the known Pareto front, or an even sample of it",
    "given": "a given set of points",
    "union": f"the non-dominated union of all runs' fronts, thinned to at most {MAX_REFERENCE_POINTS} points",
    "earlier": "the non-dominated union of the fronts of an earlier experiment",
}
_CORNERS = {
    "front": "the ideal and the nadir of the reference front",
    "suite": "the ideal and the nadir that the suite prescribes",
    "random": "the ideal of the reference front and the worst values of random designs, or a tenth beyond "
    "the front if that is further",
    "given": "given corners",
}
_DEFINITIONS = {
    "igd": "IGD is the mean Euclidean distance from a reference point to the nearest point of the front.",
    "gd": "GD is the mean Euclidean distance from a point of the front to the nearest reference point.",
    "distance": "The distance is from the front's nearest point to the box that hypervolume counts.",
}


class Entrant(NamedTuple):
    """A player that ran here."""

    kind: str
    algorithm: str  # such as nsga2, be it ours or pymoo's, or the name of a user's code
    population: Any  # None if it has none, or not the same on all problems
    changes: Mapping[str, Any]  # the settings that act on the problems, and are not its defaults


class Instance(NamedTuple):
    """A problem. Whatever is not known is 0 or empty."""

    name: str
    suite: str
    objectives: int
    maximised: int
    variables: int
    position_variables: int  # WFG's k
    constraints: int
    reference: str  # a key of _REFERENCES
    corners: str  # a key of _CORNERS
    box: float | None  # hypervolume's reference point, in each scaled objective
    has_penalties: bool


@dataclass(frozen=True)
class Protocol:
    """Without `entrants` the results were made elsewhere, and `evaluations` and `seed` mean nothing."""

    players: Sequence[str]
    entrants: Mapping[str, Entrant]
    tuning: str
    problems: Sequence[Instance]
    problem_options: Mapping[str, Any]
    runs: pd.DataFrame
    evaluations: int
    seed: int
    scoring: Sequence[str]
    games: Sequence[Indicator]
    measures: Sequence[Measured]
    tests: Sequence[RankTest]
    against: str
    versions: Mapping[str, str]


def _names(names: Sequence[str]) -> str:
    """Four or more that count up by one are given as "wfg1 to wfg9"."""
    series: list[list[str]] = []
    following = None
    for name in names:
        if name != following:
            series.append([])
        series[-1].append(shorten(name))
        following = re.sub(r"[0-9]{1,9}$", lambda last: str(int(last[0]) + 1).zfill(len(last[0])), name)
    parts = [part for own in series for part in ([f"{own[0]} to {own[-1]}"] if len(own) > 3 else own)]
    return listed(parts, _MOST_NAMED)


def _settings(settings: Mapping[str, Any]) -> str:
    return listed(
        [f"{name} = {shorten(cell_text(value))}" for name, value in settings.items()], len(settings)
    )


def _by_problem(problems: Sequence[Instance], phrase_of: Callable[[Instance], str | None]) -> str:
    """One phrase if it holds for all, and else each with its problems, and the commonest last."""
    groups = defaultdict(list)
    for problem in problems:
        if phrase := phrase_of(problem):
            groups[phrase].append(problem.name)
    *rare, common = sorted(groups, key=lambda phrase: len(groups[phrase]))
    named = [f"{phrase} (on {_names(groups[phrase])})" for phrase in rare]
    return "; ".join([*named, f"and elsewhere {common}"]) if rare else common


def _entrant(name: str, entrant: Entrant) -> str:
    if entrant.kind in _ALGORITHMS or (entrant.kind == "pymoo" and entrant.algorithm in _ALGORITHMS):
        what = f"{'pymoo' if entrant.kind == 'pymoo' else 'paretune'}'s {_ALGORITHMS[entrant.algorithm]}"
    else:
        kinds = {"pymoo": "the pymoo algorithm", "function": "the Python function"}
        what = f"{kinds.get(entrant.kind, 'the optimiser')} {shorten(entrant.algorithm)}"
        what = "an external program" if entrant.kind == "command" else what
    described = f"{what} with {_settings(entrant.changes)}" if entrant.changes else what.rstrip(",")
    return f"{shorten(name)} is {described}"


def _players(protocol: Protocol) -> Iterator[str]:
    entrants, count = protocol.entrants, len(protocol.players)
    if not entrants:
        yield f"We compared the fronts of {count} algorithms: {_names(protocol.players)}."
        return
    yield f"We compared {count} algorithms: {'; '.join(_entrant(*pair) for pair in entrants.items())}."
    sizes = defaultdict(list)
    for name, entrant in entrants.items():
        if entrant.population is not None:
            sizes[entrant.population].append(name)
    other = "other " * any(entrant.changes for entrant in entrants.values())
    populations = [f"{size}{f' for {_names(names)}' * (len(names) < count)}" for size, names in sizes.items()]
    yield f"All {other}settings that act on these problems were the defaults."
    yield f"The population size was {'; '.join(populations)}." * bool(sizes)
    yield protocol.tuning


def _size(problem: Instance) -> str:
    parts = {
        counted(problem.objectives, "objective"): problem.objectives,
        f"{problem.maximised} of them maximised": problem.maximised,
        counted(problem.variables, "variable"): problem.variables,
        f"k = {problem.position_variables}": problem.position_variables,
        counted(problem.constraints, "constraint"): problem.constraints,
    }
    return ", ".join(part for part, count in parts.items() if count)


def _problems(protocol: Protocol) -> Iterator[str]:
    problems, sizes = protocol.problems, defaultdict(list)
    for problem in problems:
        sizes[_size(problem)].append(problem.name)
    groups = "; ".join(_names(names) + f" ({size})" * bool(size) for size, names in sizes.items())
    yield f"The {'problem was' if len(problems) == 1 else f'{len(problems)} problems were'} {groups}."
    if suites := [_SUITES[suite] for suite in dict.fromkeys(p.suite for p in problems) if suite]:
        subject = (
            "It is" if len(problems) == 1 else "They are" if all(p.suite for p in problems) else "Some are"
        )
        yield f"{subject} from {listed(suites)}."
    if protocol.problem_options:
        yield f"The problems were given {_settings(protocol.problem_options)}."


def _runs(protocol: Protocol) -> Iterator[str]:
    counts = protocol.runs.value_counts(["problem", "player"])
    runs = counted(counts.max(), "run")
    runs = runs if counts.min() == counts.max() else f"{counts.min()} to {runs}"
    if protocol.entrants:
        yield (
            f"Each algorithm made {runs} on each problem, with a budget of {protocol.evaluations:,} "
            f"evaluations per run. All got the same seeds, which were derived from the seed {protocol.seed}."
        )
    else:
        yield f"The fronts were made elsewhere, in {runs} per algorithm and problem."
    if lacking := len(protocol.players) * len(protocol.problems) - len(counts):
        yield f"Results were missing for {counted(lacking, 'pair')} of an algorithm and a problem."
    statuses = protocol.runs.status.value_counts()
    words = {"failed": "failed", "infeasible": "found nothing feasible"}
    if lost := [f"{statuses[status]} {words[status]}" for status in words if status in statuses]:
        yield f"Of all {len(protocol.runs):,} runs, {listed(lost)}; those count as the worst."
    yield from protocol.scoring


def _indicator(indicator: Indicator) -> str:
    fields = type(indicator).model_fields
    changes = {
        name: value for name, value in indicator if name != "function" and value != fields[name].default
    }
    return title_of(indicator) + cite(*sources_of(indicator)) + f" ({_settings(changes)})" * bool(changes)


def _raw(measured: Measured, protocol: Protocol) -> str:
    """The sentence on an indicator whose table has raw objectives."""
    names = [name for name, samples in measured.samples.items() if samples.is_raw]
    needs_front = measured.indicator.needs_reference_front
    given = "a given reference front" if needs_front else "a given reference point"
    points = {tuple(point) for point in measured.points.values()}
    has_own_signs = not any(problem.maximised for problem in protocol.problems)
    if not (measured.fronts if needs_front else measured.points):
        given = "the same reference"
    elif not needs_front and len(points) == 1 and has_own_signs:
        given = f"the reference point ({', '.join(f'{value:.10g}' for value in points.pop())})"
    where = f" on {_names(names)}" * (len(names) < len(measured.samples))
    return (
        f"In the tables, box plots and ranks, {title_of(measured.indicator)}{where} is of unscaled "
        f"objectives, with {given}."
    ) * bool(names)


def _indicators(protocol: Protocol) -> Iterator[str]:
    indicators, problems = [one.indicator for one in protocol.measures], protocol.problems
    kinds = [indicator.kind for indicator in indicators]
    yield f"Fronts were measured by {listed(list(map(_indicator, indicators)), len(indicators))}."
    yield from (_DEFINITIONS[kind] for kind in kinds if kind in _DEFINITIONS)
    if not any(problem.corners for problem in problems):
        return
    corners = _by_problem(problems, lambda problem: _CORNERS.get(problem.corners))
    yield f"Objectives were scaled from 0 to 1 between {corners}."
    if any(one.needs_reference_front for one in indicators) or any(p.corners == "front" for p in problems):
        yield f"The reference front was {_by_problem(problems, lambda p: _REFERENCES.get(p.reference))}."
    if penalised := [problem.name for problem in problems if problem.has_penalties]:
        yield f"On {_names(penalised)}, points that looked like penalties were left out of it."
    if {"hypervolume", "distance"} & set(kinds):
        boxes = _by_problem(problems, lambda problem: f"{problem.box:g}" if problem.box else None)
        yield f"In each scaled objective, the reference point of the hypervolume was {boxes}."
    for measured in protocol.measures:
        yield _raw(measured, protocol)
        if rough := [name for name, samples in measured.samples.items() if samples.is_estimate]:
            yield f"On {_names(rough)}, the hypervolume is a quasi-random estimate."


def _tests(protocol: Protocol) -> Iterator[str]:
    if any(measured.samples for measured in protocol.measures):
        yield (
            f"On each problem and indicator, each other algorithm was compared with "
            f"{shorten(protocol.against)} by the two-sided Wilcoxon rank-sum test{cite('wilcoxon1945')}"
            + f", with Holm's correction{cite('holm1979')} within the problem" * (len(protocol.players) > 2)
            + "."
        )
    if tested := [test for test in protocol.tests if test.is_tested]:
        count = min(len(test.problems) for test in tested)
        where = "the problems" if count == len(protocol.problems) else f"the {count} problems that all had"
        method = f"the exact sign test{cite('demsar2006')}"
        if len(protocol.players) > 2:
            method = (
                f"Friedman's test{cite('friedman1937')}, corrected for ties, and Nemenyi's post-hoc "
                f"test{cite('nemenyi1963', 'demsar2006')}"
            )
        yield f"Over {where}, the ranks of the medians were compared by {method}."
    games = [title_of(indicator) for indicator in protocol.games]
    each = "indicator" if len(games) == len(protocol.measures) else f"of {listed(games)}"
    played = f"a game for each {each}" if len(games) > 1 else f"a game, which {games[0]} decided"
    yield (
        f"Ratings are Glicko-2 ratings{cite('glickman2013', 'vecek2014')} from a tournament in which any two "
        f"runs of different algorithms on one problem played {played}. Its verdicts come from "
        "two-sided permutation tests of whole runs within each problem, with at least 10,000 permutations"
        + f" and Holm's correction{cite('holm1979')} over all pairs" * (len(protocol.players) > 2)
        + ". The level of all tests was 0.05."
    )


def methods_paragraph(protocol: Protocol) -> Cited:
    """One paragraph, from the players to the versions of the software."""
    software = [
        f"{name} {number}{cite('blank2020') * (name == 'pymoo')}"
        for name, number in protocol.versions.items()
    ]
    sentences = [
        *(
            sentence
            for part in (_players, _problems, _runs, _indicators, _tests)
            for sentence in part(protocol)
        ),
        f"{'We' if protocol.entrants else 'The analysis'} used {listed(software)}.",
    ]
    return Cited(" ".join(filter(None, sentences)))


def methods_section(methods: Cited) -> Section:
    files = (
        "This paragraph is also methods.md, and methods.tex with references.bib. "
        "paper.tex joins it with all the tables and figures."
    )
    return Section("Methods", f"{files}\n\n{methods.text()}")
