import numpy as np
import pytest
from scipy import stats

from paretune import Variables
from paretune.kernels.rng import new_state
from paretune.operators import mixed

VARIABLES = Variables.of(
    {
        "order": {"type": "permutation", "size": 9},
        "level": ["a", "b", "c"],
        "count": [-2, 3],
        "rate": {"type": "real", "range": [1e-4, 1], "log": True},
        "bits": {"type": "binary", "size": 3},
        "other_order": {"type": "permutation", "size": 3},
    }
)
GENOTYPE = mixed.Genotype(VARIABLES)


def sampled(state, variation):
    mixed.sample_rows(state, variation, genes := np.zeros((3000, len(VARIABLES))))
    return genes


def test_samples_are_even_on_each_variables_own_scale():
    columns = VARIABLES.columns(GENOTYPE.designs(sampled(new_state(1), GENOTYPE.variation(20, 20, 0))))
    for values, levels in ((columns["level"], 3), (columns["count"], 6), (columns["order"][:, 0], 9)):
        counts = np.unique(values, return_counts=True)[1]
        assert len(counts) == levels and stats.chisquare(counts).pvalue > 0.001
    assert stats.kstest(np.log10(columns["rate"]), "uniform", (-4, 4)).pvalue > 0.001


@pytest.mark.parametrize("choice", [True, False])
def test_children_are_valid_without_repair_and_a_mutation_always_changes_a_category(choice):
    state, variation = new_state(2), GENOTYPE.variation(15, 20, 1, 1, choice, choice)
    children, others = sampled(state, variation), sampled(state, variation)
    parents = [VARIABLES.columns(GENOTYPE.designs(genes)) for genes in (children, others)]
    mixed.cross_rows(state, variation, children, others)
    crossed = VARIABLES.columns(GENOTYPE.designs(children))
    assert ((crossed["level"] == parents[0]["level"]) | (crossed["level"] == parents[1]["level"])).all()
    mixed.mutate_rows(state, variation, children)
    assert (np.sort(children[:, -12:-3]) == np.arange(9)).all() and (children[:, 1:] % 1 == 0).all()
    mutated = VARIABLES.columns(GENOTYPE.designs(children))
    assert (mutated["level"] != crossed["level"]).all() and (mutated["bits"] != crossed["bits"]).all()
    assert (mutated["order"] != crossed["order"]).any(axis=1).all()
