import numpy as np
import pytest
from scipy.optimize import approx_fprime, brentq
from scipy.spatial.distance import pdist, squareform
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness

from paretune.landscapes import maps
from paretune.landscapes.study import Study
from paretune.landscapes.tsne import affinities, descend, frames_of, gradient, shared_start
from tests.landscapes.made_up import made_up_tables

pytestmark = pytest.mark.filterwarnings("error", "default::pytest.PytestWarning")


def embed(features, frame, point, penalty=0.0, perplexity=30):
    return descend(
        frames_of(features, frame, point, perplexity, penalty), shared_start(features, point, 0), 1000
    ).T


def test_affinities_have_the_perplexity():
    features = np.random.default_rng(0).normal(size=(25, 4)) * 1e4
    conditional = np.zeros((25, 25))
    for row, gaps in enumerate(squareform(pdist(features / 1e4, "sqeuclidean"))):
        others = np.arange(25) != row
        precision = brentq(
            lambda beta, gaps: entropy(softmax(-beta * gaps)) - np.log(7), 0, 1e3, gaps[others]
        )
        conditional[row, others] = softmax(-precision * gaps[others])
    assert affinities(features, 7) == pytest.approx((conditional + conditional.T) / 50, abs=1e-8)


def test_the_gradient_is_that_of_the_cost():
    rng = np.random.default_rng(1)
    rows = [(frame, point) for frame in range(3) for point in range(9) if (frame, point) != (2, 4)]
    frame, point = rng.permutation(rows).T
    frames = frames_of(rng.random((26, 3)), frame, point, perplexity=2.5, penalty=0.7)

    def cost(flat):
        positions = flat.reshape(2, -1).T
        at = dict(zip(zip(frame, point, strict=True), positions, strict=True))
        moves = sum(np.square(at[t, i] - at[t + 1, i]).sum() for t, i in at if (t + 1, i) in at)
        closeness = [1 / (1 + pdist(positions[frame == t], "sqeuclidean")) for t in range(3)]
        return sum(map(entropy, map(squareform, frames.affinities), closeness)) + 0.7 / (2 * 9) * moves

    positions = rng.normal(size=(2, 26))
    assert gradient(frames, positions).ravel() == pytest.approx(
        approx_fprime(positions.ravel(), cost), abs=1e-6
    )


def test_without_a_penalty_each_frame_is_as_trustworthy_as_scikit_learns():
    digits = load_digits().data[:300]
    frame, point = np.divmod(np.arange(300), 150)
    positions = embed(digits, frame, point)
    for rows in (frame == 0, frame == 1):
        theirs = trustworthiness(digits[rows], TSNE(random_state=0).fit_transform(digits[rows]))
        assert trustworthiness(digits[rows], positions[rows]) > theirs - 0.005


def test_the_penalty_holds_points_still():
    features = np.random.default_rng(2).random((120, 4))
    frame, point = np.divmod(np.arange(120), 60)
    free, held = (embed(features, frame, point, penalty, 10) for penalty in (0, 1))
    assert (
        np.abs(held[:60] - held[60:]).mean() / held.std()
        < 0.2 * np.abs(free[:60] - free[60:]).mean() / free.std()
    )


@pytest.mark.parametrize("count", [6, 12, 40])
def test_small_maps_keep_clusters_apart(count):
    side = np.arange(count) % 2
    features = side[:, None] + np.random.default_rng(3).normal(0, 0.05, (count, 3))
    gaps = squareform(pdist(embed(features, np.zeros(count, int), np.arange(count), perplexity=50)))
    np.fill_diagonal(gaps, np.inf)
    assert (side[gaps.argmin(axis=1)] == side).all()


def test_identical_samples_give_a_finite_map():
    assert np.isfinite(embed(np.ones((8, 1)), np.zeros(8, int), np.arange(8))).all()


def test_no_scale_swamps_the_maps():
    features, performance = made_up_tables(8)
    tamed = features.assign(dist_f_max=np.log(features["dist_f_max"]))
    wild, tame = (maps.map_inputs(Study.of(table, performance)) for table in (features, tamed))
    assert [len(each.keys) for each in wild] == [8 * 6, 8 * 10]
    assert all(np.array_equal(one.features, other.features) for one, other in zip(wild, tame, strict=True))


def test_a_huge_study_is_thinned_by_problem(monkeypatch):
    monkeypatch.setattr(maps, "MOST_POINTS", 30)
    for each in maps.map_inputs(Study.of(*made_up_tables(20))):
        assert each.keys["problem"].nunique() == 5
        assert np.bincount(each.frame).max() == 30
