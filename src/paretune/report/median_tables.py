"""Tables of problems by players, with a median, an interquartile range and a mark in each cell."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from paretune.rating.paper_table import Measured, PaperTable
from paretune.report.cells import listed, scientific
from paretune.report.indicator_names import direction_of, stem_of, title_of
from paretune.report.latex import escape, even_parts, floats, header_cell, tabulars
from paretune.report.page import Table
from paretune.report.style import shorten

SCALING = (
    "Scaled objectives run from 0 at a problem's near corner to 1 at its far corner, which are usually the "
    "best and the worst values of its reference front; frame.json has them. Raw objectives are in the "
    "problem's own units."
)
_PLAYERS_PER_FLOAT = 5
_CELL_LETTERS = 21
_DIGITS = range(4, 10)
_VERDICTS = {"better": "+", "worse": "-", "unclear": "="}
_BESIDE_BEST = {"worse": "-", "similar": "="}


@dataclass(frozen=True)
class MedianTable:
    """`rows` has a row per problem and player, with `median`, `iqr`, `estimated`, `best` and `sign`."""

    name: str
    caption: str
    rows: pd.DataFrame
    players: Sequence[str]
    title: str = ""  # of its indicator
    totals: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by label, with a cell per player

    @cached_property
    def _grids(self) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, np.ndarray]:
        """The columns that name the problems, and each cell's text, sign and boldness."""
        names = self.rows.filter(["problem", "set"]).drop_duplicates()
        places = (
            pd.Index(names.problem).get_indexer(self.rows.problem),
            pd.Index(self.players).get_indexer(self.rows.player),
        )
        texts, signs = np.full((2, len(names), len(self.players)), "", object)
        bold = np.zeros(texts.shape, bool)
        digits = self.rows.problem.map({name: _digits(own) for name, own in self.rows.groupby("problem")})
        texts[places] = list(map(_cell, self.rows["median"], self.rows.iqr, self.rows.estimated, digits))
        signs[places], bold[places] = self.rows.sign, self.rows.best
        return names, texts, signs, bold

    def frame(self, cell: Callable[[str, str], str] = "{} {}".format) -> pd.DataFrame:
        """The cells as text, with the totals last. `cell` joins a cell's text and its sign."""
        names, texts, signs, _ = self._grids
        cells = [[own.strip() for own in map(cell, *row)] for row in zip(texts, signs, strict=True)]
        rows = [[*own, *row] for own, row in zip(names.to_numpy(), cells, strict=True)]
        rows += [[label, *row] for label, row in self.totals.items()]
        return pd.DataFrame(rows, columns=[*names, *self.players])

    def latex(self) -> str:
        names, texts, signs, bold = self._grids
        labels = [[escape(shorten(name)) for name in own] for own in names.to_numpy()]
        cells = np.vectorize(_latex_cell, otypes=[object])(texts, signs, bold)
        blocks, parts = even_parts(len(self.players), _PLAYERS_PER_FLOAT), []
        for block in blocks:
            header = [*names, *map(header_cell, self.players[block])]
            rows = [[*own, *row] for own, row in zip(labels, cells[:, block], strict=True)]
            totals = [[escape(label), *row[block]] for label, row in self.totals.items()]
            parts += tabulars("l" * names.shape[1] + "c" * len(self.players[block]), header, rows, totals)
        letters = max(10, *(len(" ".join(own)) for own in labels)) + _CELL_LETTERS * blocks[0].stop
        return floats(parts, self.caption, letters, self.name)

    def table(self) -> Table:
        frame, (names, *_, bold) = self.frame(_page_cell), self._grids
        mask = np.pad(bold, ((0, len(self.totals)), (names.shape[1], 0)))
        return Table(
            self.name,
            self.caption,
            frame,
            bold=pd.DataFrame(mask, columns=frame.columns),
            footer=len(self.totals),
            latex=self.latex(),
        )


def _digits(rows: pd.DataFrame) -> int:
    """Enough to show one problem's marked medians apart from the one that the marks refer to."""
    medians, signs = rows["median"].to_numpy(), rows.sign.to_numpy()
    pairs = [
        (one, other) for one in medians[np.isin(signs, ["+", "-"])] for other in medians[signs == ""][:1]
    ]
    needed = (
        next((n for n in _DIGITS if scientific(one, n) != scientific(other, n)), 0) for one, other in pairs
    )
    return max([_DIGITS[0], *needed])


def _cell(median: float, iqr: float, is_estimate: bool, digits: int) -> str:
    if np.isnan(median):
        return "none"
    iqr = 0 if iqr < 1e-12 * abs(median) else iqr  # That is rounding.
    return f"{'~' * is_estimate}{scientific(median, digits)} ({'?' if np.isnan(iqr) else scientific(iqr, 2)})"


def _page_cell(text: str, sign: str) -> str:
    """A browser may break it before the bracket, and nowhere else."""
    text = text.replace("e-", "e\N{NON-BREAKING HYPHEN}")
    return f"{text}\N{NARROW NO-BREAK SPACE}{sign}".replace("-", "−")


def _latex_cell(text: str, sign: str, is_bold: bool) -> str:
    text = re.sub("^(~?)-", r"\1$-$", text).replace("~", r"$\sim$")
    text = rf"\textbf{{{text}}}" if is_bold else text
    return rf"{text}\makebox[1em][r]{{{f'${sign}$' * bool(sign)}}}"  # An empty box keeps the digits in line.


def scale_of(measured: Measured) -> str:
    """Whether the objectives were scaled, to follow the indicator's name."""
    raw = [problem for problem, samples in measured.samples.items() if samples.is_raw]
    if len(raw) in (0, len(measured.samples)):
        return f"{'raw' if raw else 'scaled'} objectives"
    return f"raw objectives for {listed(list(map(shorten, raw)), 3)} and scaled ones for the rest"


def _caption(measured: Measured, rows: pd.DataFrame, marks: str) -> str:
    indicator, players = measured.indicator, rows.player.nunique()
    too_few = [name for name, samples in measured.samples.items() if samples.has_too_few_runs()]
    where = f" on {listed(list(map(shorten, too_few)), 3)}" * (len(too_few) < len(measured.samples))
    sentences = {
        f"Median (interquartile range) of {title_of(indicator)} over the runs, on {scale_of(measured)}; "
        f"{direction_of(indicator)}.": True,
        f"Each problem's best median is bold. {marks} (Wilcoxon's rank-sum test at 5%, "
        "with Holm's correction within the problem).": players > 1,
        f"There are too few runs for this test to show even the clearest difference{where}.": too_few,
        "Runs without a front count as the worst. Where they reach the median a cell says none, and where "
        "they reach a quartile its range is ?.": rows.iqr.isna().any(),
        "Where no run dominates the reference point, all cells say none.": any(
            rows["median"][rows.problem == problem].isna().all() for problem in measured.no_volume()
        ),
        "A blank cell has no runs.": len(rows) < players * rows.problem.nunique(),
        "~ marks estimates, which are good to about 1%.": rows.estimated.any(),
        "The tuning saw the training problems, and not the test problems.": "set" in rows,
    }
    return " ".join(sentence for sentence, holds in sentences.items() if holds)


def beside_best(paper: PaperTable) -> MedianTable:
    """table.csv, as it is printed."""
    players = paper.rows.player.unique().tolist()
    rows = paper.rows.assign(
        best=(paper.rows["mark"] == "best") & (len(players) > 1),
        sign=paper.rows["mark"].map(lambda mark: _BESIDE_BEST.get(mark, "")),
    )
    marks = "Beside it, − is worse and = is not shown to differ"
    return MedianTable("table", _caption(paper.measured, rows, marks), rows, players)


def beside_chosen(
    measured: Measured, comparisons: pd.DataFrame, against: str, players: Sequence[str]
) -> MedianTable:
    """One indicator's rows of comparisons.csv. The player that the marks refer to comes first."""
    rows = comparisons[comparisons.indicator == measured.indicator.name]
    rows = rows.assign(sign=rows.verdict.map(lambda verdict: _VERDICTS.get(verdict, "")))
    others = [player for player in players if player != against]
    counts = rows.value_counts(["verdict", "player"]).to_dict()
    totals = {
        f"{verdict} ({sign})": ["", *(str(counts.get((verdict, player), 0)) for player in others)]
        for verdict, sign in _VERDICTS.items()
    }
    marks = f"Against {shorten(against)}, + is better, − is worse and = is unclear"
    caption = f"{_caption(measured, rows, marks)} The last rows count the marks over all problems."
    lacks_runs = any(against not in samples.values for samples in measured.samples.values())
    caption += f" A problem that {shorten(against)} lacks has no marks." * lacks_runs
    return MedianTable(
        f"medians_{stem_of(measured.indicator)}",
        caption,
        rows,
        [against, *others],
        title_of(measured.indicator),
        totals,
    )


def totals_table(tables: Sequence[MedianTable]) -> Table:
    """The last rows of each indicator's table of `beside_chosen`, side by side."""
    against, *others = tables[0].players
    columns = [list(map("/".join, zip(*table.totals.values(), strict=True)))[1:] for table in tables]
    frame = pd.DataFrame(
        zip(others, *columns, strict=True), columns=["player", *(one.title for one in tables)]
    )
    caption = f"On how many problems each is better/worse/unclear against {shorten(against)}."
    return Table("totals", caption, frame)
