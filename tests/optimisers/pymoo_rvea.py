"""pymoo's RVEA with the settings of ours. The benchmarks use it too."""

from pymoo.algorithms.moo.rvea import RVEA
from pymoo.core.selection import Selection
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize

from paretune.core.weights import even_weights


class WithReplacement(Selection):
    def _do(self, problem, pop, n_select, n_parents, random_state, **_):
        return random_state.integers(len(pop), size=(n_select, n_parents))


def pymoo_rvea(problem, start, evaluations, alpha, seed):
    algorithm = RVEA(
        even_weights(32, problem.n_obj),
        alpha=alpha,
        adapt_freq=0.1,
        sampling=start,
        selection=WithReplacement(),
        crossover=SBX(prob=1.0, eta=20, prob_var=0.5),
        mutation=PM(prob=1.0, prob_var=1 / problem.n_var, eta=20),
        eliminate_duplicates=False,
    )
    return minimize(problem, algorithm, ("n_gen", 1 + evaluations // 32), seed=seed, copy_algorithm=False)
