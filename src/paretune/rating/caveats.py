"""Sentences on why some of a contest's figures are missing, or say less than they seem to."""

from collections.abc import Iterator, Sequence

import moocore

from paretune.core.arrays import Floats
from paretune.indicators.scorer import Scorer
from paretune.rating.contest import Contest

_BEATEN_BY = 0.05  # of the reference's range, in every objective at once
_NAMED = 5


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")


def _fronts(scorer: Scorer, contest: Contest) -> Iterator[Floats]:
    for player in contest.players:
        runs = contest.runs[scorer.problem.name, player].values()
        yield from (run.front.objectives for run in runs if run.front and len(run.front.objectives))


def _is_beaten(scorer: Scorer, contest: Contest) -> bool:
    frame = scorer.frame
    if not (scorer.is_fixed and frame and frame.reference is not None) or frame.found:
        return False
    reference = frame.scale(frame.reference)
    return any(
        moocore.epsilon_additive(frame.scale(front), reference) < -_BEATEN_BY
        for front in _fronts(scorer, contest)
        if (front < frame.near).any()
    )


def _has_arbitrary_scale(scorer: Scorer, contest: Contest) -> bool:
    """An objective's scale is of no account while all runs have the same value in it."""
    if not (objectives := scorer.unfounded_objectives()):
        return False
    values = [front[:, objectives] for front in _fronts(scorer, contest)]
    return len(values) > 1 and any((own != values[0][0]).any() for own in values)


def caveats(contest: Contest, no_volume: Sequence[str], own_points: Sequence[str]) -> str:
    """`no_volume` names the problems without a median hypervolume, and `own_points` those given a point."""
    in_games = "; in games, the run that is nearer to the box wins" * (
        "hypervolume" in contest.indicator_names
    )
    sentences = {
        "On {}, no Pareto front is known and the job has only one front, so indicators that would compare it "
        "with itself are left blank. Give more runs, or a reference_front.": [
            s.problem.name for s in contest.scorers if any(map(s.is_self_referential, s.indicators))
        ],
        "On {}, most runs dominate no part of the box below table.reference_point, "
        "so the table marks nobody. "
        "Give a point that is worse than the fronts in every objective.": [
            name for name in no_volume if name in own_points
        ],
        f"On {{}}, most runs end outside the box that hypervolume counts, and so score 0{in_games}.": [
            name for name in no_volume if name not in own_points
        ],
        "On {}, points that look like penalties, far out in one objective for little gain in the rest, are "
        "left out of the frame and the reference front; if they are real, give a reference_front.": [
            scorer.problem.name for scorer in contest.scorers if scorer.left_out
        ],
        "On {}, the best points hardly vary in an objective, so its scale is arbitrary, and so is any game "
        "between fronts of which neither dominates the other. Give a scale with frame= or a wider "
        "reference_front=.": [s.problem.name for s in contest.scorers if _has_arbitrary_scale(s, contest)],
        "On {}, a run beats the whole reference front, so that is no Pareto front. "
        "Check its units and signs.": [
            scorer.problem.name for scorer in contest.scorers if _is_beaten(scorer, contest)
        ],
    }
    return "".join(f" {sentence.format(_listed(names))}" for sentence, names in sentences.items() if names)
