import numpy as np
import pytest

from paretune.core.errors import InputError
from paretune.surrogates.adaptive import Switching
from paretune.surrogates.surrogate import Model, Surrogate

POINTS = np.random.default_rng(0).random((100, 2))


class Formula(Model):
    def __init__(self, formula):
        self.formula = formula

    def fit(self, points, values):
        pass

    def predict(self, points):
        return self.formula(points)


def switching(margin=0.02):
    first = Formula(lambda points: np.column_stack([points[:, 0], 1 - points[:, 1]]))
    second = Formula(lambda points: np.column_stack([1 - points[:, 0], points[:, 1]]))
    return Switching({"first": first, "second": second}, 16, margin)


def grow(model, values, step=1):
    for size in range(16, len(values) + 1, step):
        model.fit(POINTS[:size], values[:size])
    return model


@pytest.mark.parametrize("step", [1, 7])
def test_each_objective_goes_to_the_model_that_ranks_it(step):
    model = grow(switching(), POINTS, step)
    assert [switch[:2] for switch in model.switches] == [(0, "first"), (1, "first"), (1, "second")]
    assert model.switches[-1].evidence["second"] == 1
    np.testing.assert_array_equal(model.predict(POINTS), POINTS)


def test_it_switches_back_when_the_landscape_changes_unless_the_margin_forbids():
    values = np.vstack([POINTS[:60], 1 - POINTS[60:]])
    assert {switch[:2] for switch in grow(switching(), values).switches[3:]} == {(0, "second"), (1, "first")}
    assert len(grow(switching(margin=1), values).switches) == 2


def test_evidence_comes_from_points_not_yet_seen_however_the_archive_arrived():
    values = np.random.default_rng(1).random((100, 2))
    at_once, gradual = (Surrogate.create("adaptive").model(0) for _ in range(2))
    at_once.fit(POINTS, values)
    np.testing.assert_array_equal(at_once.evidence(0), grow(gradual, values).evidence(0))
    assert at_once.evidence(0).max() < 0.8  # Every candidate interpolates, so seen points would score 1.


def test_candidates_bring_their_limits_and_code():
    surrogate = Surrogate.create({"kind": "adaptive", "candidates": ["kriging", "sklearn.svm:SVR"]})
    assert (surrogate.largest_archive(), surrogate.user_code()) == (10_000, ["sklearn.svm:SVR"])
    with pytest.raises(InputError, match="one name"):
        Surrogate.create({"kind": "adaptive", "candidates": ["knn", "knn"]}).model(0)
