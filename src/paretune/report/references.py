"""The works that a methods paragraph may cite, as plain text and for BibTeX."""

import re
from typing import NamedTuple

from paretune.report.latex import escape

_TEVC = "IEEE Transactions on Evolutionary Computation"
_EC = "Evolutionary Computation"
_GECCO = "Proceedings of the Genetic and Evolutionary Computation Conference"
_VENUE_FIELDS = {
    "article": "journal",
    "inproceedings": "booktitle",
    "incollection": "booktitle",
    "techreport": "institution",
    "phdthesis": "school",
    "misc": "howpublished",
}
_CITATION = re.compile(r" \0([\w,]+)\0")


class Work(NamedTuple):
    authors: str  # as "Surname, A. B.", with semicolons between them
    year: int
    title: str
    venue: str
    volume: str = ""
    number: str = ""
    pages: str = ""
    kind: str = "article"
    publisher: str = ""

    def text(self) -> str:
        issue = f"({self.number})" if self.volume and self.number else self.number
        parts = [self.venue, self.volume + issue, self.pages.replace("-", "–"), self.publisher]
        thesis = "PhD thesis, " * (self.kind == "phdthesis")
        return f"{self.authors} ({self.year}). {self.title}. {thesis}{', '.join(filter(None, parts))}."

    def bibtex(self, key: str) -> str:
        fields = {
            "author": self.authors.replace("; ", " and "),
            # Styles would lower the capitals of names and abbreviations.
            "title": re.sub(r"(?<![^:] )\w+[A-Z][\w/-]*|(?<!: )(?<!^)\b[A-Z][\w/-]*", r"{\g<0>}", self.title),
            _VENUE_FIELDS[self.kind]: self.venue,
            "volume": self.volume,
            "number": self.number,
            "pages": self.pages.replace("-", "--"),
            "publisher": self.publisher,
            "year": self.year,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{self.kind}{{{key},\n{lines}}}\n".translate(_ACCENTS)


# BibTeX sorts and abbreviates by bytes.
_ACCENTS = str.maketrans(
    {letter: rf"{{\v{{{base}}}}}" for letter, base in zip("Ččš", "Ccs", strict=True)} | {"í": r"{\'\i}"}
)
# fmt: off
WORKS = {
    "benitez2019": Work("Benítez-Hidalgo, A.; Nebro, A. J.; García-Nieto, J.; Oregi, I.; Del Ser, J.", 2019,
        "jMetalPy: A Python framework for multi-objective optimization with metaheuristics",
        "Swarm and Evolutionary Computation", "51", "", "100598"),
    "beume2007": Work("Beume, N.; Naujoks, B.; Emmerich, M.", 2007,
        "SMS-EMOA: Multiobjective selection based on dominated hypervolume",
        "European Journal of Operational Research", "181", "3", "1653-1669"),
    "blank2020": Work("Blank, J.; Deb, K.", 2020, "pymoo: Multi-objective optimization in Python",
        "IEEE Access", "8", "", "89497-89509"),
    "brockhoff2022": Work("Brockhoff, D.; Auger, A.; Hansen, N.; Tušar, T.", 2022,
        "Using well-understood single-objective functions in multiobjective black-box optimization "
        "test suites", _EC, "30", "2", "165-193"),
    "cheng2016": Work("Cheng, R.; Jin, Y.; Olhofer, M.; Sendhoff, B.", 2016,
        "A reference vector guided evolutionary algorithm for many-objective optimization",
        _TEVC, "20", "5", "773-791"),
    "coello2004": Work("Coello Coello, C. A.; Reyes Sierra, M.", 2004,
        "A study of the parallelization of a coevolutionary multi-objective evolutionary algorithm",
        "MICAI 2004: Advances in Artificial Intelligence", "", "", "688-697", "inproceedings", "Springer"),
    "crepinsek2019": Work("Črepinšek, M.; Ravber, M.; Mernik, M.; Kosar, T.", 2019,
        "Tuning multi-objective evolutionary algorithms on different sized problem sets",
        "Mathematics", "7", "9", "824"),
    "deb2002": Work("Deb, K.; Pratap, A.; Agarwal, S.; Meyarivan, T.", 2002,
        "A fast and elitist multiobjective genetic algorithm: NSGA-II", _TEVC, "6", "2", "182-197"),
    "deb2005": Work("Deb, K.; Thiele, L.; Laumanns, M.; Zitzler, E.", 2005,
        "Scalable test problems for evolutionary multiobjective optimization",
        "Evolutionary Multiobjective Optimization", "", "", "105-145", "incollection", "Springer"),
    "deb2014": Work("Deb, K.; Jain, H.", 2014,
        "An evolutionary many-objective optimization algorithm using reference-point-based nondominated "
        "sorting approach, part I: Solving problems with box constraints", _TEVC, "18", "4", "577-601"),
    "demsar2006": Work("Demšar, J.", 2006, "Statistical comparisons of classifiers over multiple data sets",
        "Journal of Machine Learning Research", "7", "", "1-30"),
    "friedman1937": Work("Friedman, M.", 1937,
        "The use of ranks to avoid the assumption of normality implicit in the analysis of variance",
        "Journal of the American Statistical Association", "32", "200", "675-701"),
    "glickman2013": Work("Glickman, M. E.", 2013, "Example of the Glicko-2 system",
        "http://www.glicko.net/glicko/glicko2.pdf", kind="misc"),
    "goh2007": Work("Goh, C. K.; Tan, K. C.", 2007,
        "An investigation on noisy environments in evolutionary multiobjective optimization",
        _TEVC, "11", "3", "354-381"),
    "hansen1998": Work("Hansen, M. P.; Jaszkiewicz, A.", 1998,
        "Evaluating the quality of approximations to the non-dominated set",
        "Technical University of Denmark", "", "IMM-REP-1998-7", kind="techreport"),
    "holm1979": Work("Holm, S.", 1979, "A simple sequentially rejective multiple test procedure",
        "Scandinavian Journal of Statistics", "6", "2", "65-70"),
    "huband2006": Work("Huband, S.; Hingston, P.; Barone, L.; While, L.", 2006,
        "A review of multiobjective test problems and a scalable test problem toolkit",
        _TEVC, "10", "5", "477-506"),
    "ishibuchi2015": Work("Ishibuchi, H.; Masuda, H.; Tanigaki, Y.; Nojima, Y.", 2015,
        "Modified distance calculation in generational distance and inverted generational distance",
        "Evolutionary Multi-Criterion Optimization", "", "", "110-125", "inproceedings", "Springer"),
    "kukkonen2005": Work("Kukkonen, S.; Lampinen, J.", 2005,
        "GDE3: The third evolution step of generalized differential evolution",
        "IEEE Congress on Evolutionary Computation", "1", "", "443-450", "inproceedings"),
    "li2019": Work("Li, K.; Chen, R.; Fu, G.; Yao, X.", 2019,
        "Two-archive evolutionary algorithm for constrained multiobjective optimization",
        _TEVC, "23", "2", "303-315"),
    "nemenyi1963": Work("Nemenyi, P. B.", 1963, "Distribution-free multiple comparisons",
        "Princeton University", kind="phdthesis"),
    "panichella2019": Work("Panichella, A.", 2019,
        "An adaptive evolutionary algorithm based on non-Euclidean geometry for many-objective optimization",
        _GECCO, "", "", "595-603", "inproceedings"),
    "panichella2022": Work("Panichella, A.", 2022,
        "An improved Pareto front modeling algorithm for large-scale many-objective optimization",
        _GECCO, "", "", "565-573", "inproceedings"),
    "seada2016": Work("Seada, H.; Deb, K.", 2016,
        "A unified evolutionary optimization procedure for single, multiple, and many objectives",
        _TEVC, "20", "3", "358-369"),
    "vanveldhuizen1999": Work("Van Veldhuizen, D. A.", 1999,
        "Multiobjective evolutionary algorithms: Classifications, analyses, and new innovations",
        "Air Force Institute of Technology", kind="phdthesis"),
    "vecek2014": Work("Veček, N.; Mernik, M.; Črepinšek, M.", 2014,
        "A chess rating system for evolutionary algorithms: A new method for the comparison and ranking of "
        "evolutionary algorithms", "Information Sciences", "277", "", "656-679"),
    "wilcoxon1945": Work("Wilcoxon, F.", 1945, "Individual comparisons by ranking methods",
        "Biometrics Bulletin", "1", "6", "80-83"),
    "zhang2007": Work("Zhang, Q.; Li, H.", 2007,
        "MOEA/D: A multiobjective evolutionary algorithm based on decomposition",
        _TEVC, "11", "6", "712-731"),
    "zitzler1999": Work("Zitzler, E.; Thiele, L.", 1999,
        "Multiobjective evolutionary algorithms: A comparative case study and the strength Pareto approach",
        _TEVC, "3", "4", "257-271"),
    "zitzler2000": Work("Zitzler, E.; Deb, K.; Thiele, L.", 2000,
        "Comparison of multiobjective evolutionary algorithms: Empirical results", _EC, "8", "2", "173-195"),
    "zitzler2001": Work("Zitzler, E.; Laumanns, M.; Thiele, L.", 2001,
        "SPEA2: Improving the strength Pareto evolutionary algorithm",
        "ETH Zurich", "", "TIK-Report 103", kind="techreport"),
    "zitzler2003": Work("Zitzler, E.; Thiele, L.; Laumanns, M.; Fonseca, C. M.; Grunert da Fonseca, V.", 2003,
        "Performance assessment of multiobjective optimizers: An analysis and review",
        _TEVC, "7", "2", "117-132"),
}
# fmt: on


def cite(*keys: str) -> str:
    """A citation of some of `WORKS`, to follow a word in the text of a `Cited`."""
    return f" \0{','.join(keys)}\0" if keys else ""


class Cited:
    """Plain text with citations, which are numbered in order of appearance."""

    def __init__(self, text: str) -> None:
        pieces = _CITATION.split(text)
        self._pieces = list(zip(pieces[::2], [*(keys.split(",") for keys in pieces[1::2]), []], strict=True))
        self.keys = list(dict.fromkeys(key for _, keys in self._pieces for key in keys))

    def text(self) -> str:
        """The paragraph, and then each reference as a paragraph of its own."""
        numbers = {key: str(at) for at, key in enumerate(self.keys, 1)}
        paragraph = "".join(
            text + f" [{', '.join(numbers[key] for key in keys)}]" * bool(keys) for text, keys in self._pieces
        )
        return "\n\n".join(
            [paragraph, *(f"[{number}] {WORKS[key].text()}" for key, number in numbers.items())]
        )

    def latex(self) -> str:
        return "".join(
            escape(text) + rf"~\cite{{{','.join(keys)}}}" * bool(keys) for text, keys in self._pieces
        )

    def bibtex(self) -> str:
        return "\n".join(WORKS[key].bibtex(key) for key in self.keys)
