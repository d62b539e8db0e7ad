"""What the words and codes of reports mean. Each page shows those that it uses."""

import re
from typing import NamedTuple

from paretune.report.feature_meanings import FEATURE_MEANINGS


class Term(NamedTuple):
    """`pattern` finds it in a page's text, where each label, header and cell is a line of its own."""

    name: str
    pattern: str
    meaning: str
    context: str = ""  # a pattern that the page must hold too, for a word with several senses


_RATED, _STUDIED = r"\bratings?\b", r"\bsurrogates?\b"
_SURROGATES = {
    "knn": "the values of the nearest evaluated point",
    "lr_knn": "a linear fit to the nearest evaluated points",
    "idw": "the mean of the evaluated points' values, weighted by inverse distance",
    "idwr": "the intercept of a regression of values on distance, weighted by inverse distance",
    "kriging": "a Gaussian process with a linear trend",
    "rbf": "cubic radial basis functions over a separable quadratic",
    "no_structure": "the values of a random evaluated point, as a control",
    "gaussian_process": "a Gaussian process with a quadratic trend, on a scale that is fitted too",
    "adaptive": "whichever of several models best ranked the recent points",
}
# fmt: off
TERMS = (
    Term("front", r"fronts?",
         "Points of which none dominates another. A point dominates another if it is no worse in any "
         "objective and better in one. The Pareto front is the best that a problem allows."),
    Term("reference front", r"reference|igd_plus|best found",
         "What fronts are measured against: the Pareto front if it is known, a front that was given, or "
         "else the best found by all runs of this job."),
    Term("ideal, nadir", r"ideal|nadir", "The best and the worst value of each objective on a front."),
    Term("frame", r"frame",
         "The scale of a problem's objectives, usually from 0 at the best to 1 at the worst value on the "
         "reference front. Indicators compare only within one frame."),
    Term("indicator", r"indicators?", "A number that measures the quality of one run's front."),
    Term("hypervolume", r"hypervolumes?",
         "The volume that a front dominates, up to a reference point. More is better."),
    Term("igd_plus", r"igd_plus|IGD\+",
         "IGD+: the mean distance from each point of the reference front to the region that a front "
         "dominates. Less is better."),
    Term("igd", r"igd(?!\+)",
         "Inverted generational distance: the mean distance from each point of the reference front to the "
         "nearest point of a front. Less is better."),
    Term("gd", r"gd(?!\+)",
         "Generational distance: the mean distance from each point of a front to the nearest point of the "
         "reference front. Less is better."),
    Term("epsilon", r"epsilon",
         "The least shift that makes a front cover the reference front. Less is better."),
    Term("r2", r"r2", "A front's mean best Tchebycheff value, over even weights. Less is better."),
    Term("spread", r"spread(?=,|$|\.)",
         "How much of the reference front's range a front's range overlaps. More is better."),
    Term("distance", r"(?<![^\n])distance(?=,|$)|distance \(lower",
         "From a front's nearest point to the box that hypervolume counts. Less is better."),
    Term("attainment", r"attain(?:ed|s|ment)?",
         "A run attains a place in objective space if one of its points is at least as good in every "
         "objective."),
    Term("player, game", r"players?|games?",
         "A player is an optimiser with its settings. In a game, one of its runs meets one of another "
         "player's on the same problem, and the better value of one indicator wins.", r"\bgames?\b"),
    Term("win share", r"win[ _]shares?|(?:un)?seen_share",
         "The share of its games that a player won, with a draw as half. 50% is even."),
    Term("rating", r"ratings?",
         "A player's Glicko-2 chess rating from all its games. All start at 1500, and more is better. "
         "Ratings from different jobs don't compare."),
    Term("deviation", r"^deviation$|two deviations",
         "Glicko-2's own uncertainty of a rating, at least 50. It takes games to be independent, which they "
         "are not, so verdicts don't use it.", _RATED),
    Term("low, high", r"^low$",
         "The ends of a rating's interval, from leaving out one run at a time. Players whose intervals are "
         "apart differ. Some whose intervals overlap differ too, as the verdicts say.", _RATED),
    Term("verdict, p_value", r"verdicts?|p_value",
         "A permutation test shuffles two players' runs within each problem. p_value is how often chance "
         "gives as uneven a win share, after Holm's correction for the number of pairs. At 0.05 or below "
         "the verdict is better or worse. Otherwise it is unclear, which does not mean equal.", _RATED),
    Term("Wilcoxon-Holm", r"Wilcoxon-Holm",
         "Wilcoxon's rank-sum test of two players' runs, with Holm's correction for the number of tests on "
         "that problem."),
    Term("mean rank", r"mean[ _]ranks?",
         "A player's place among the players on each problem, from 1 for the best, averaged over problems.",
         _RATED),
    Term("default, tuned", r"^tuned$",
         "The optimiser with its settings before tuning, and with those that the search chose."),
    Term("jde", r"jde", "The tuner that evolves settings by self-adaptive differential evolution."),
    Term("race", r"^race", "The tuner that gives more runs to the settings that a model finds promising."),
    Term("repetition", r"repetitions?",
         "One of several independent searches for settings. Their winners meet to choose the best."),
    Term("stub", r"stubs?",
         "A stand-in for a unit that is needed before its own turn in a test order. A test order's "
         "objectives count what its stubs must imitate."),
    Term("the paper", r"the paper",
         "Črepinšek, Ravber, Mernik and Kosar, Tuning Multi-Objective Evolutionary Algorithms on Different "
         "Sized Problem Sets (2019).", _RATED),
    Term("the paper", r"the paper",
         "Temporal True and Surrogate Fitness Landscape Analysis for Expensive Bi-Objective Optimisation "
         "(2024).", r"\bfeatures?\b"),
    Term("surrogate", r"surrogates?",
         "A cheap model of the objectives, fitted to the true evaluations so far. The search uses it to "
         "choose what to evaluate next."),
    *(Term(name, f"{name}(?! walk)", f"The surrogate that predicts by {how}.", _STUDIED)
      for name, how in _SURROGATES.items()),
    Term("infill", r"infill", "The rule that picks which of the search's points are truly evaluated."),
    Term("checkpoint", r"checkpoints?", "A number of evaluations after which a run is measured."),
    Term("feature", r"features?",
         "A number that describes the landscape of a sample of points. A point's neighbours are its nearest "
         "points, as many as there are variables."),
    Term("static, temporal", r"static|temporal",
         "A static sample is a Latin hypercube of the whole space. A temporal sample holds the points that "
         "the search tried at a checkpoint.", _STUDIED),
    Term("true and surrogate landscape", r"true landscapes?|true and surrogate",
         "The features of one sample with its true objectives, and with the surrogate's predictions."),
    Term("pool", r"pool",
         "The features that a model may choose from: those of the true landscape, of the surrogate's, or "
         "both. An input's prefix says which it is of.", _STUDIED),
    Term("base function", r"base functions?",
         "One of the ten single-objective functions, of which each bbob-biobj problem joins two."),
    Term("t-SNE", r"t-SNE",
         "A map of many features in two dimensions that keeps near samples near. Dynamic t-SNE also holds "
         "each sample still between checkpoints, as far as it can."),
    Term("Bonferroni's correction", r"Bonferroni's",
         "Each p-value is multiplied by the number of tests, so that many tests don't breed false findings."),
    *(Term(name, rf"(?:true_|surrogate_|static_)?{name}", meaning, r"\bfeatures?\b")
      for name, meaning in FEATURE_MEANINGS.items()),
)
# fmt: on


def terms_in(text: str) -> dict[str, str]:
    """The meaning of each term that a page's text uses, unless the page itself gives it."""
    text = "\n".join(dict.fromkeys(text.splitlines()))

    def holds(pattern: str) -> bool:
        return bool(re.search(pattern, text, re.IGNORECASE | re.MULTILINE))

    return {
        term.name: term.meaning
        for term in TERMS
        if holds(term.context) and holds(rf"(?<!\w)(?:{term.pattern})(?!\w)") and term.meaning not in text
    }
