"""A report as one LaTeX document, which inputs the methods, the tables and the figures."""

from collections.abc import Iterator
from pathlib import Path

from paretune.report.latex import escape, write_tex
from paretune.report.page import Chart, Report, Section, Table
from paretune.report.references import Cited

_MOST_ROWS = 200  # of a plain list, such as that of all pairs
_OPENING = r"""% Compile in this folder: pdflatex paper && bibtex paper && pdflatex paper && pdflatex paper
\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\extrafloats{1000}
\renewcommand{\topfraction}{0.9}
\renewcommand{\textfraction}{0.05}
\renewcommand{\floatpagefraction}{0.7}
\setcounter{topnumber}{9}
\setcounter{totalnumber}{9}
\makeatletter\def\fps@table{htp}\def\fps@figure{htp}\@namedef{fps@table*}{tp}\makeatother
\sloppy
\begin{document}
\section{Methods}
\input{methods}
\section{Results}"""
_CLOSING = r"""\clearpage
\bibliographystyle{unsrt}
\bibliography{references}
\end{document}
"""


def _figure(chart: Chart) -> str:
    path = f"figures/{chart.name}.pdf"
    lines = [
        rf"\IfFileExists{{{path}}}{{\begin{{figure}}",  # Drawing it may yet fail.
        r"\centering",
        rf"\includegraphics[width=\linewidth,height=0.85\textheight,keepaspectratio]{{{path}}}",
        rf"\caption{{{escape(chart.caption)}}}",
        rf"\label{{fig:{chart.name}}}",
        r"\end{figure}}{}",
    ]
    return "\n".join(lines)


def _section(section: Section) -> Iterator[str]:
    yield rf"\subsection{{{escape(section.title)}}}"
    yield from (f"{escape(paragraph)}\n" for paragraph in section.text.split("\n\n"))
    for item in section.items:
        if isinstance(item, Chart):
            yield _figure(item)
        elif isinstance(item, Table):
            is_long = item.latex is None and len(item.frame) > _MOST_ROWS
            yield rf"{'% ' * is_long}\input{{tables/{item.name}}}"
    yield r"\clearpage"


def write_manuscript(report: Report, methods: Cited, out: Path) -> None:
    """Write paper.tex, methods.tex, methods.md and references.bib.

    Args:
        report: Its tables and figures are those that `write_report` puts into the same folder.
        methods: The methods paragraph.
        out: The folder.
    """
    body = [line for section in report.sections if section.items for line in _section(section)]
    files = {
        "paper.tex": "\n".join([_OPENING, escape(report.finding), "", *body, _CLOSING]),
        "methods.tex": f"% Cites references.bib.\n{methods.latex()}\n",
        "methods.md": f"{methods.text()}\n",
        "references.bib": methods.bibtex(),
    }
    for name, text in files.items():
        write_tex(text, out / name)
