"""Has runs played and scored, in one frame per problem."""

from collections.abc import Mapping, Sequence
from typing import Any

from paretune.core.arrays import Floats
from paretune.core.digests import derive_seed
from paretune.core.errors import JobError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.thinning import thinned_front, thinned_points
from paretune.indicators.frame import FORMAT_VERSION, Frame
from paretune.indicators.indicator import Indicator
from paretune.indicators.scorer import Played, Scorer
from paretune.optimisers.loop import NOTHING_TO_ARCHIVE
from paretune.rating.contest import Contest
from paretune.rating.rules import Rules, no_progress
from paretune.runs.optimiser_runs import Player, Run, fronts_of, known_fronts, start_ahead
from paretune.runs.runner import Runner


def own_frame(problem: Problem, reference: Floats | None) -> Frame | None:
    """A frame that depends on the problem and its reference front alone, if it has one."""
    if corners := problem.corners():
        return Frame(*corners, reference)
    if reference is None:
        return None
    worst = problem.ordinary_worst()
    return Frame.of_front(reference) if worst is None else Frame.reaching(reference, worst)


def contest_runs(
    players: Sequence[Player], problems: Sequence[Problem], evaluations: int, runs: int, *purpose: object
) -> list[Run]:
    return [
        Run(player, problem, evaluations, derive_seed(*purpose, problem.name, run))
        for run in range(runs)
        for problem in problems
        for player in players
    ]


class Referee:
    """A user's `frames` and `reference_fronts`, by problem, take the place of the problems' own."""

    def __init__(
        self,
        problems: Sequence[Problem],
        indicators: Sequence[Indicator],
        frames: Mapping[str, Frame],
        runner: Runner,
        reference_fronts: Mapping[str, Floats] | None = None,
        rules: Rules | None = None,
    ) -> None:
        self.runner, self.indicators, self.rules = runner, indicators, rules or Rules()
        stages = len(self.rules.checkpoints) if self.rules.anytime else 1
        references = {name: frame.reference for name, frame in frames.items() if frame.reference is not None}
        references |= reference_fronts or {}
        others = [problem for problem in problems if problem.name not in references]
        for problem, known in zip(others, known_fronts(others, runner), strict=True):
            if known and known.proven:
                references[problem.name] = known.front.objectives
        self.scorers: dict[str, Scorer] = {}
        for problem in problems:
            frame, reference = frames.get(problem.name), references.get(problem.name)
            if frame and frame.reference is not reference:
                frame = frame._replace(reference=reference, found=False)
            self.scorers[problem.name] = Scorer(
                problem, indicators, frame or own_frame(problem, reference), stages
            )

    def admit(self, fronts: Sequence[tuple[str, Front | None]], min_growth: float = 0) -> list[Played]:
        """Score fronts, each given with its problem's name. See Scorer.admit for `min_growth`."""
        fronts = [(name, front and thinned_front(front, self.rules.front_size)) for name, front in fronts]
        batches: dict[str, list] = {}
        for name, front in fronts:
            batches.setdefault(name, []).extend([front.objectives] if front else [])
        for name, batch in batches.items():
            self.scorers[name].admit(batch, min_growth)
        return [Played(self.scorers[name], front) for name, front in fronts]

    def start(self, runs: Sequence[Run], *, progress: bool = False) -> None:
        """Begin runs that `play` will be asked for later."""
        recording = self.rules.recording(progress)
        start_ahead([run._replace(recording=recording) for run in runs], self.runner)

    def play(self, runs: Sequence[Run], min_growth: float = 0, *, progress: bool = False) -> list[Played]:
        """Runs have checkpoints if their `progress` or their games need them. Only last fronts set frames."""
        recording = self.rules.recording(progress)
        found = fronts_of([run._replace(recording=recording) for run in runs], self.runner)
        for label, failure in self.runner.failures.values() if recording.archive else ():
            if failure.message == NOTHING_TO_ARCHIVE:  # It must not lose its games for that.
                raise JobError(f"'{label}' cannot be scored: {failure.message}")
        played = self.admit(
            [(run.problem.name, front) for run, (front, _) in zip(runs, found, strict=True)], min_growth
        )
        for run, game, (front, earlier) in zip(runs, played, found, strict=True):
            if earlier is not None or len(self.rules.checkpoints) < 2:
                game.earlier = [thinned_points(points, self.rules.front_size) for points in earlier or ()]
            elif front and self.rules.anytime:
                raise JobError(no_progress(f"'{run.label}'"))
            width = game.front.objectives.shape[1] if game.front and len(game.front.objectives) else None
            if width not in (None, game.scorer.objectives):
                message = f"It gave {width} objectives, where other runs give {game.scorer.objectives}."
                self.runner.note_failure(run.label, message)
                game.front = None
        return played

    def contest(
        self,
        players: Sequence[Player],
        problems: Sequence[Problem],
        evaluations: int,
        runs: int,
        *purpose: object,
        progress: bool = True,
    ) -> Contest:
        """Run every player on every problem. All get the same seeds, which follow from `purpose`."""
        wanted = contest_runs(players, problems, evaluations, runs, *purpose)
        contest = Contest([player.name for player in players], [self.scorers[p.name] for p in problems])
        for run, played in zip(wanted, self.play(wanted, progress=progress), strict=True):
            contest.add(run.player.name, played)
        return contest

    def frames(self) -> dict[str, Any]:
        """The contents of frame.json."""
        framed = {name: s.frame.as_plain(s.problem) for name, s in self.scorers.items() if s.frame}
        return {"format": FORMAT_VERSION, "problems": framed}
