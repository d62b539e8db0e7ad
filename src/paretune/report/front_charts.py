"""All the pictures of a job's fronts."""

from collections.abc import Mapping, Sequence

import pandas as pd

from paretune.report.attainment_differences import differences_chart
from paretune.report.fronts import fronts_chart
from paretune.report.page import Chart, Gap
from paretune.report.scenes import scenes_of
from paretune.report.style import looks
from paretune.report.three_objectives import three_objectives_chart


def front_charts(
    fronts: pd.DataFrame,
    players: Sequence[str],
    references: pd.DataFrame,
    maximised: Mapping[str, Sequence[int]],
    objective_names: Mapping[str, Sequence[str]] | None = None,
    pair: Sequence[str] | None = None,
) -> list[Chart | Gap]:
    """The fronts, those of three objectives also in space, and for two objectives where two players differ.

    Args:
        fronts: As in fronts.csv, with its rows for runs that have no front.
        players: Those to draw, the best first. They get the colours of `looks(players)`.
        references: In the form of `fronts`. Its players say what kind of reference each problem has.
        maximised: By problem, the numbers of its maximised objectives, from 0.
        objective_names: By problem.
        pair: The two players of `fronts` whose attainment is compared; the first two by default.
    """
    pair = list(pair or players[:2])
    series = looks([*players, *pair])
    charts = [fronts_chart(fronts, players, references, maximised, objective_names)]
    if isinstance(charts[0], Gap):  # The others are drawn from the same scenes.
        return charts
    scenes = scenes_of(fronts, list(series), references, maximised, objective_names)
    if spatial := [scene for scene in scenes if len(scene.labels) == 3]:
        charts.append(three_objectives_chart(spatial))
    shared = [scene for scene in scenes if len(scene.labels) == 2 and scene.runs.keys() >= set(pair)]
    if len(set(pair)) == 2 and shared:
        charts.append(differences_chart(shared, {player: series[player] for player in pair}))
    return charts
