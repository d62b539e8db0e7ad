"""What the report of `compare` adds to that of a ranking."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from paretune.core.problem import Problem
from paretune.report.cells import cell_text, counted, listed
from paretune.report.page import Section, Table
from paretune.report.references import cite

if TYPE_CHECKING:
    from paretune.tuning.spaces.parameter import Parameter
    from paretune.tuning.spaces.space import Space
    from paretune.tuning.tuners.tuner import Plan, Tuner

_TUNERS = {
    "jde": f"self-adaptive differential evolution with chess ratings{cite('crepinsek2019')}",
    "race": "paretune's model-based racing",
    "optuna": "Optuna",
    "random": "random search",
}


def tuning_sentences(tuner: "Tuner", plan: "Plan", problems: Sequence[Problem], tuned: Sequence[str]) -> str:
    """For the methods paragraph."""
    method, names = _TUNERS.get(tuner.kind, tuner.label()), listed([problem.name for problem in problems])
    winners = f"the winners of {plan.repetitions} searches" if plan.repetitions > 1 else "the search's winner"
    return (
        f"{'Each of ' * (len(tuned) > 1)}{listed(tuned)} was tuned by {method}, with a budget of "
        f"{plan.runs:,} runs on {counted(len(problems), 'training problem')} ({names}). That includes the "
        f"choice between the default and {winners}. All results are of other problems and seeds."
    )


def _domain(parameter: "Parameter") -> str:
    if parameter.values:
        return ", ".join(map(str, parameter.values))
    return " to ".join(map(cell_text, parameter.range or ())) + ", logarithmic" * parameter.log


def tuning_section(tunings: pd.DataFrame, spaces: Mapping[str, "Space"]) -> Section:
    searched = pd.DataFrame(
        [(name, one.name, _domain(one)) for name, space in spaces.items() for one in space.parameters],
        columns=["player", "parameter", "values"],
    )
    winners = "\n\n".join(f"The winner of {row.player} {row.winner}" for row in tunings.itertuples())
    caption = "Each winner against its own default, on the test problems. Verdicts are those of the ratings."
    return Section(
        "Tuning",
        f"Every tuned player had the same tuner, budget and training problems.\n\n{winners}",
        [
            Table("tunings", caption, tunings.drop(columns="winner")),
            Table("spaces", "What was searched.", searched),
        ],
    )
