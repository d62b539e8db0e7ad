from itertools import combinations

import numpy as np
import pytest

from paretune import InputError
from paretune.core.front import Front
from paretune.core.thinning import MAX_REFERENCE_POINTS
from paretune.core.weights import even_weights
from paretune.indicators.frame import Frame, frames_from
from paretune.indicators.indicator import create_ensemble, create_indicator
from paretune.indicators.scorer import Played, Scorer
from paretune.installation.package import choices
from paretune.problems.own import Instance


def plain_hypervolume(front, _):
    subsets = (subset for size in range(1, len(front) + 1) for subset in combinations(front, size))
    return sum(
        (-1) ** (len(subset) + 1) * np.prod(np.maximum(1 - np.max(subset, axis=0), 0)) for subset in subsets
    )


def plain_spread(front, reference):
    total = 0
    for ours, theirs in zip(front.T, reference.T, strict=True):
        overlap = min(max(ours), max(theirs)) - max(min(ours), min(theirs))
        total += (max(overlap, 0) / np.ptp(theirs)) ** 2
    return (total / front.shape[1]) ** 0.5


PLAIN = {
    "hypervolume": plain_hypervolume,
    "spread": plain_spread,
    "igd_plus": lambda front, ref: np.mean(
        [min(np.linalg.norm(np.maximum(a - z, 0)) for a in front) for z in ref]
    ),
    "igd": lambda front, ref: np.mean([min(np.linalg.norm(a - z) for a in front) for z in ref]),
    "gd": lambda front, ref: np.mean([min(np.linalg.norm(a - z) for z in ref) for a in front]),
    "epsilon": lambda front, ref: max(min(max(a - z) for a in front) for z in ref),
    "r2": lambda front, ref: np.mean(
        [min(max(w * (a - ref.min(axis=0))) for a in front) for w in even_weights(100, front.shape[1])]
    ),
    "distance": lambda front, _: min(np.linalg.norm(a - np.minimum(a, 1)) for a in front),
}


@pytest.mark.parametrize("name", sorted(set(choices("indicator")) - {"function"}))
@pytest.mark.parametrize("objectives", [2, 3, 8])
def test_each_indicator_agrees_with_its_definition(name, objectives):
    rng = np.random.default_rng(objectives)
    for _ in range(5):
        front, reference = rng.random((6, objectives)) * 1.1, rng.random((9, objectives)) / 2
        given = front.copy(), reference.copy()
        value = create_indicator(name).measure(front, reference, np.ones(objectives))
        assert value == pytest.approx(PLAIN[name](front, reference), rel=1e-9)
        assert np.array_equal(front, given[0]) and np.array_equal(reference, given[1])


def test_hypervolume_of_a_large_front_in_many_objectives_is_estimated_within_a_percent():
    front = np.abs(np.random.default_rng(0).normal(size=(60, 8)))
    front /= 1.1 * np.linalg.norm(front, axis=1, keepdims=True)
    estimate, exact = (
        create_indicator({"kind": "hypervolume"} | change).measure(front, front, np.ones(8))
        for change in ({}, {"exact_work": 10**9})
    )
    assert estimate != exact and estimate == pytest.approx(exact, rel=0.01)


def scorer_of(frame=None):
    return Scorer(
        Instance("p"),
        create_ensemble(["hypervolume", "spread", "igd_plus", "epsilon", "r2", "distance"]),
        frame,
    )


def test_a_front_of_one_point_still_gives_a_frame_and_finite_values():
    scorer = scorer_of(Frame.reaching(np.zeros((1, 2)), np.array([5.0, 0.0])))
    near, far = (scorer.losses(np.array(front, float)) for front in ([[0, 0]], [[2, 9], [9, 2]]))
    assert np.isfinite([near, far]).all()
    assert near[1] == far[1]  # maximum spread is a draw
    assert (np.delete(near, 1) < np.delete(far, 1)).all()


def test_the_frame_follows_the_best_fronts_and_old_fronts_follow_it():
    scorer, first = scorer_of(), np.array([[1.0, 3.0], [3.0, 1.0]])
    scorer.admit([first])
    played = Played(scorer, Front.of(first))
    assert played.losses()[2] == 0
    scorer.admit([first - 1])
    assert np.array_equal(scorer.frame[:2], [[0, 0], [2, 2]])
    assert played.losses()[2] == pytest.approx(np.sqrt(2) / 2)


def test_a_large_reference_is_thinned_evenly_and_keeps_its_ends():
    scorer, share = scorer_of(), np.linspace(0, 1, 5000) ** 3
    scorer.admit([np.column_stack([share, 1 - share])])
    kept = scorer.frame.reference[:, 0]
    assert (len(kept), kept[0], kept[-1]) == (MAX_REFERENCE_POINTS, 0, 1)
    assert np.diff(kept).max() < 3 / MAX_REFERENCE_POINTS


def test_a_frame_is_given_in_the_users_own_signs():
    problem = Instance("p", objectives=2, maximise=[2])
    given = {"near": [0.0, 10.0], "far": [5.0, 1.0]}
    assert frames_from({"p": given}, [problem])["p"].as_plain(problem).items() >= given.items()
    with pytest.raises(InputError, match="the better in all"):
        frames_from({"p": {"near": [0, 1], "far": [5, 10]}}, [problem])
