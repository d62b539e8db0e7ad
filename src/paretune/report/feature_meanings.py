"""Each landscape feature in a sentence."""

_DISTANCES = {"avg": "Mean", "max": "Largest"}
_AT_A_POINT = {
    "sup": "the share of neighbours that dominate a point",
    "inf": "the share of neighbours that a point dominates",
    "inc": "the share of neighbours that neither dominate a point nor are dominated by it",
    "lnd": "the share of neighbours that are non-dominated in a point's neighbourhood",
    "lsupp": "the share of neighbours on the convex hull of the front of a point's neighbourhood",
    "dist_x": "a point's distance to its neighbours, in variables",
    "dist_f": "a point's distance to its neighbours, in objectives",
    "diff_f": "a point's absolute difference from its neighbours, per objective",
    "hv": "a point's own hypervolume",
    "hvd": "the absolute difference between a point's hypervolume and its neighbours'",
    "nhv": "the hypervolume of a point's neighbours together",
    "dist_f_dist_x": "the distance to neighbours in objectives, per distance in variables",
    "diff_f_dist_x": "the difference from neighbours per objective, per distance in variables",
}
_PAIRS = {
    "dist_x": "points, in variables",
    "dist_f": "points, in objectives",
    "dist_x_nd": "non-dominated points, in variables",
    "slo_dist": "local optima of a single objective, in variables",
    "plo_dist": "Pareto local optima, in variables",
}

FEATURE_MEANINGS = {
    "f_cor": "Rank correlation of the two objectives.",
    "nd_n": "Share of points that are non-dominated.",
    "supp_n": "Share of the non-dominated points that lie on their front's convex hull.",
    "hv": "Hypervolume of the sample, up to its worst values.",
    "fdc": "Correlation of the distances between non-dominated points in variables and in objectives.",
    "rank_avg": "Mean rank in non-dominated sorting, from 0.",
    "rank_max": "Largest rank in non-dominated sorting, from 0.",
    "rank_ent": "Entropy of the ranks in non-dominated sorting, in bits.",
    "slo_n": "Share of points that no neighbour beats in a single objective.",
    "plo_n": "Share of Pareto local optima, which are points that no neighbour dominates.",
    "nd_per_plo": "Non-dominated points per Pareto local optimum.",
    "length_aws": "Mean moves of an adaptive walk, which goes to a dominating neighbour while there is one.",
    "eval_aws": "Mean neighbours that an adaptive walk inspects.",
    **{
        f"{name}_{end}": f"{word} distance between {pairs}."
        for name, pairs in _PAIRS.items()
        for end, word in _DISTANCES.items()
    },
    **{f"{name}_avg_neig": f"Mean of {what}." for name, what in _AT_A_POINT.items()},
    **{
        f"{name}_cor_neig": f"Correlation between neighbours of {what}." for name, what in _AT_A_POINT.items()
    },
}
