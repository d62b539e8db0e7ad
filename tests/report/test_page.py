import re
import warnings
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest

from paretune.report.cells import cell_text
from paretune.report.latex import latex_table
from paretune.report.page import ROWS_SHOWN, Chart, Report, Section, Table, write_report
from paretune.report.style import add_legend, looks, new_figure, new_panels, shorten
from tests.browser import check_page, opened

NAMES = ["<script>alert(1)</script>", "R&D", "_hidden", r"$\nosuch{$", "Črepinšek", "最適化", "[50%]"]


def awkward_report():
    figure, (left, right) = new_figure(1, 2)
    series = looks(NAMES)
    for at, look in enumerate(series.values()):
        left.plot([1, 10, 1000], [at + 1, 2, 3], **look._asdict())
    left.set(xscale="log", yscale="log", title=NAMES[3])
    right.barh(NAMES, range(len(NAMES)))
    add_legend(figure, series)
    names = Table("names", NAMES[0], pd.DataFrame({NAMES[1]: NAMES, "score": np.linspace(0, 1, len(NAMES))}))
    section = Section(NAMES[0], f"{NAMES[0]}\n\nSecond.", [Chart("lines", f'"{NAMES[0]}', figure), names])
    return Report(NAMES[0], f"{NAMES[1]} wins.", [section])


def test_users_text_stays_text_on_the_page_and_in_figures():
    before = dict(mpl.rcParams)
    report = awkward_report()
    with warnings.catch_warnings(action="error"):
        write_report(report, Path("out"))
    figure = report.sections[0].items[0].figure
    assert [text.get_text() for text in figure.legends[0].get_texts()] == NAMES
    assert {"1", "10", "1000"} <= {label.get_text() for label in figure.axes[0].get_xticklabels()}
    assert all(mpl.rcParams[key] == value for key, value in before.items() if key != "backend")
    with opened("out/report.html", width=400) as page:
        assert page.locator("script").count() == 1  # our own
        assert page.locator("p").all_inner_texts() == ["R&D wins.", NAMES[0], "Second."]
        assert page.locator("td:first-child").all_inner_texts() == NAMES
        assert page.locator("img").count() == 1


def test_equal_reports_are_equal_bytes():
    files = ["figures/lines.pdf", "figures/lines.png", "report.html", "tables/names.tex"]
    for out in ("first", "second"):
        write_report(awkward_report(), Path(out))
    assert sorted(path.relative_to("first").as_posix() for path in Path("first").rglob("*.*")) == files
    assert all(Path("first", file).read_bytes() == Path("second", file).read_bytes() for file in files)
    assert b"/Type3" not in Path("first", files[0]).read_bytes()


@pytest.mark.parametrize("whole", ["long.csv", "tables/long.tex"])
def test_a_long_table_is_cut_and_points_to_the_rest(whole):
    frame = pd.DataFrame({"row": range(ROWS_SHOWN + 7)})
    if whole.endswith("csv"):
        frame.to_csv(whole)
    write_report(
        Report("Title", "Finding.", [Section("Rows", items=[Table("long", "Rows.", frame)])]), Path()
    )
    page = Path("report.html").read_text(encoding="utf-8")
    assert page.count("<td") == ROWS_SHOWN
    assert f"of {len(frame)} rows. All are in <code>{whole}</code>" in page
    assert str(ROWS_SHOWN + 6) in Path(whole).read_text(encoding="utf-8")


def test_the_browser_check_notices_faults():
    Path("bad.html").write_text('<img alt="lost" src="lost.png"><script>nothing()</script>')
    with pytest.raises(AssertionError) as failure:
        check_page("bad.html")
    assert all(fault in str(failure.value) for fault in ("request for", "broken image: lost", "script error"))


def test_latex_holds_no_command_of_the_users():
    frame = pd.DataFrame({"a_b": [r"\input{x} & 5% #1 ~^$", "[x]\n\ny"], "n": [1.5, np.nan]})
    lines = latex_table(frame, "R&D").splitlines()
    assert r"\caption{R\&D}" in lines
    assert r"\begin{tabular}{lr}" in lines
    assert [line for line in lines if re.search(r" \\\\$", line)] == [
        r"a\_b & n \\",
        r"\textbackslash{}input\{x\} \& 5\% \#1 \textasciitilde{}\textasciicircum{}\$ & 1.5 \\",
        r"{[}x]  y &  \\",
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.123456, "0.1235"), (15321.7, "15322"), (3e12, "3e+12"), (-0.0, "0"), (np.int64(123456), "123456"),
     (None, ""), (pd.NA, ""), (True, "True"), ("007", "007")],
)  # fmt: skip
def test_cell_text(value, text):
    assert cell_text(value) == text


def test_thirty_series_differ_and_their_legend_fits():
    series = looks(f"player {number} " + "long " * (number % 12) for number in range(30))
    assert len({(look.color, look.marker) for look in series.values()}) == 30
    assert len(set(map(shorten, series))) == 30
    figure, panels = new_panels("abcd")
    add_legend(figure, series)
    figure.draw_without_rendering()
    legend = figure.legends[0].get_window_extent()
    assert len(figure.axes) == 4
    assert 0 <= legend.x0 < legend.x1 <= figure.bbox.x1
    assert not any(legend.overlaps(panel.get_tightbbox()) for panel in panels)
