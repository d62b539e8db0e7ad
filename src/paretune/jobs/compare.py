"""The command `compare`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import SkipValidation

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.io.paths import file_stems
from paretune.jobs.command import job_command
from paretune.jobs.job import Job
from paretune.jobs.lineup import players_of
from paretune.jobs.ranking import Ranked, RankingKeys, check_against, write_ranking
from paretune.jobs.scoring import Optimisers, Scoring, ScoringConfig, check_players
from paretune.jobs.tuning_setup import SearchKeys, note_parallelism, training_and_tests, tuner_of
from paretune.jobs.tuning_subject import Choice, Subject
from paretune.rating.standings import Standings, check_size
from paretune.report.cells import listed
from paretune.report.compare import tuning_section, tuning_sentences
from paretune.runs.optimiser_runs import Player
from paretune.tuning.spaces.choice import holding
from paretune.tuning.tuning import Tuning


@dataclass
class _Players:
    players: Annotated[
        Sequence[Optimisers] | None,
        SkipValidation,
        key("as in rank, each with an optional space: {name: ..., optimiser: ..., space: ..., key: value}"),
    ] = None


@dataclass
class CompareConfig(RankingKeys, SearchKeys, ScoringConfig, _Players):
    pass


@dataclass(kw_only=True)
class Compared(Ranked):
    """What `compare` returns: the tables of `rank` on the test problems, and the winners.

    Attributes:
        winners: By player, all the settings of its winner, ready for `solve` or `rank`.
        tunings: What tuning cost and gained for each player, as in tunings.csv.
    """

    winners: dict[str, dict[str, Any]]
    tunings: pd.DataFrame


def _players_and_spaces(given: Any, job: Job) -> tuple[list[Player], list[Any]]:
    if not isinstance(given, list | tuple) or not given:
        raise InputError("compare needs a list of players, such as 'players=[nsga2,moead]'.")
    entries = [dict(entry) if isinstance(entry, Mapping) else entry for entry in given]
    spaces = [entry.pop("space", None) if isinstance(entry, dict) else None for entry in entries]
    players = players_of(entries, job)
    for at, (entry, player) in enumerate(zip(entries, players, strict=True)):
        if isinstance(entry, dict) and spaces[at] is None:
            spaces[at] = holding(player.optimiser.usual_space(), entry)
        elif isinstance(entry, dict) and spaces[at] is not False and not entry.get("name"):
            # Its keys may be tuned, so that they would make a false name.
            players[at] = player._replace(name=re.sub(r" \w+=.*", "", player.name))
    if len({player.name for player in players}) < len(players):
        raise InputError("Two players have one optimiser and a space of their own. Give each a name.")
    return players, spaces


def _subjects(
    job: Job,
    players: list[Player],
    spaces: list[Any],
    problems: list[Problem],
    tests: list[Problem],
    evaluations: int,
) -> dict[str, Subject]:
    """Those players that have something to tune. `space: false` takes a player as it is."""
    subjects = {}
    for (name, optimiser, *_), space in zip(players, spaces, strict=True):
        try:
            if space is False or (space is None and not optimiser.usual_space()):
                check_players([optimiser], tests, evaluations)
            else:
                subjects[name] = Subject(job, optimiser, space, problems, tests, evaluations)
        except InputError as error:
            raise InputError(f"The player {name}: {error}") from None
    if not subjects:
        raise InputError(
            "No player has a space, so there is nothing to tune. Give one a 'space', or use rank."
        )
    return subjects


def _tunings_table(
    subjects: Mapping[str, Subject], choices: Mapping[str, Choice], standings: Standings
) -> pd.DataFrame:
    rows = []
    for name, choice in choices.items():
        subject, result = subjects[name], standings.between(f"{name} tuned", f"{name} default")
        words = f"{subject.in_words(choice.winner)}.{subject.on_bounds(choice.winner)}"
        rows.append(
            {"player": name, "parameters": len(subject.target.space), "runs_spent": choice.runs_spent}
            | result[["win_share", "p_value", "verdict"]].to_dict()
            | {"winner": "is the default." if choice.winner == subject.default else words}
        )
    return pd.DataFrame(rows)


def _remarks(
    subjects: Mapping[str, Subject], untuned: list[str], unchanged: list[str], tunings: pd.DataFrame
) -> str:
    helped, hurt = (tunings.player[tunings.verdict == verdict].tolist() for verdict in ("better", "worse"))
    remarks = "These are the test problems, which no tuning saw. "
    remarks += (
        f"Tuning is shown to help {listed(helped)}." if helped else "Tuning is not shown to help any player."
    )
    remarks += f" It made {listed(hurt)} worse." if hurt else ""
    remarks += f" {listed(untuned)} had no space, and played untuned." if untuned else ""
    if unchanged:
        remarks += f" For {listed(unchanged)}, the winner is the default, which the mean ranks count once."
    return remarks + "".join(one.on_guesses(f"The default of {name}") for name, one in subjects.items())


@job_command(CompareConfig)
def compare(job: Job, config: CompareConfig) -> Compared:
    """Tune each player with the same budget, then rank the winners on the test problems.

    Their defaults play there too.

    Examples:
        >>> compared = compare(["nsga2", "moead"], "zdt1", 500, 4, test_problems="zdt2", budget=40)
        >>> sorted(compared.leaderboard.player)
        ['moead default', 'moead tuned', 'nsga2 default', 'nsga2 tuned']
    """
    (players, spaces), tuner = _players_and_spaces(config.players, job), tuner_of(job, config, config.runs)
    if tuner.initial:
        raise InputError(
            "compare takes no tuner.initial, as every player must start with the same knowledge."
        )
    if not config.test_problems:
        raise InputError("compare needs test_problems: others than the problems, which are tuned on.")
    problems, tests = training_and_tests(
        job, config, config.test_problems, [one.optimiser for one in players]
    )
    subjects = _subjects(job, players, spaces, problems, tests, config.evaluations)
    untuned = {one.name: one for one in players if one.name not in subjects}
    names = [*(f"{name} {role}" for name in subjects for role in ("tuned", "default")), *untuned]
    if len(set(names)) < len(names):
        raise InputError("A player is named like another's tuned or default version. Give it another name.")
    against = f"{config.against} tuned" if str(config.against) in subjects else config.against
    check_against(against, names)
    check_size(len(names), len(names) * config.runs)
    plan = tuner.plan(config.budget, len(problems), config.runs)
    note_parallelism(job, tuner, [plan])
    optimisers = [
        *(one.target.optimiser for one in subjects.values()),
        *(one.optimiser for one in untuned.values()),
    ]
    scoring = Scoring(job, config, problems + tests, optimisers=optimisers)
    tuned_keys = [name for subject in subjects.values() for name in subject.target.space.names]
    runs = len(subjects) * plan.runs + len(names) * len(tests) * config.runs
    referee = scoring.open(runs, tuned_keys, tuner=tuner)

    choices, entrants = {}, []
    for (name, subject), stem in zip(subjects.items(), file_stems(subjects), strict=True):
        # With a referee of its own, a player's winner doesn't depend on who else is tuned, or in what order.
        tuning = Tuning(
            subject.target, problems, tuner, plan, scoring.new_referee(problems), config.seed, f"{name} "
        )
        tuning.search(may_stop=False)
        choice = choices[name] = subject.choose(tuning, job.output.folder / Path("tuned", stem))
        entrants += [
            subject.target.player(f"{name} tuned", choice.winner),
            subject.target.player(f"{name} default", subject.default),
        ]
    entrants += untuned.values()
    contest = referee.contest(entrants, tests, config.evaluations, config.runs, config.seed, "compare")

    standings = contest.standings()
    job.output.table("tunings", tunings := _tunings_table(subjects, choices, standings))
    unchanged = [name for name, choice in choices.items() if choice.winner == subjects[name].default]
    ranked = write_ranking(
        job,
        scoring,
        contest,
        standings,
        {one.name: one.optimiser for one in entrants},
        against=against,
        copies=[f"{name} default" for name in unchanged],
        title="Comparison after tuning",
        remarks=_remarks(subjects, list(untuned), unchanged, tunings),
        tuning=tuning_sentences(tuner, plan, problems, list(subjects)),
        sections=lambda: [
            tuning_section(tunings, {name: one.target.space for name, one in subjects.items()})
        ],
    )
    winners = {name: subjects[name].settings(choice.winner) for name, choice in choices.items()}
    return Compared(**vars(ranked), winners=winners, tunings=tunings)
