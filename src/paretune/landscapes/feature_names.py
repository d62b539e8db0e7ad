"""The names of the landscape features of Liefooghe, Verel, Lacroix, Zăvoianu and McCall (GECCO 2021)."""

# fmt: off
_MEASURES = (
    "sup", "inf", "inc", "lnd", "lsupp", "dist_x", "dist_f", "diff_f",
    "hv", "hvd", "nhv", "dist_f_dist_x", "diff_f_dist_x",
)

FEATURES = (
    "f_cor", "dist_x_avg", "dist_x_max", "dist_f_avg", "dist_f_max", "nd_n", "supp_n", "hv",
    "dist_x_nd_avg", "dist_x_nd_max", "fdc", "rank_avg", "rank_max", "rank_ent",
    "slo_n", "slo_dist_avg", "slo_dist_max", "plo_n", "plo_dist_avg", "plo_dist_max", "nd_per_plo",
    "length_aws", "eval_aws",
    *(f"{measure}_avg_neig" for measure in _MEASURES),
    *(f"{measure}_cor_neig" for measure in _MEASURES),
)

# Those of "Temporal True and Surrogate Fitness Landscape Analysis for Expensive Bi-Objective Optimisation".
PAPER_FEATURES = (
    "f_cor", "dist_x_avg", "dist_x_max", "dist_f_avg", "dist_f_max", "nd_n", "supp_n",
    "rank_avg", "rank_max", "rank_ent", "slo_n", "plo_n", "plo_dist_max",
    "sup_avg_neig", "inf_avg_neig", "inc_avg_neig", "lnd_avg_neig", "lsupp_avg_neig",
    "dist_x_avg_neig", "dist_f_avg_neig", "diff_f_avg_neig",
    "sup_cor_neig", "inf_cor_neig", "dist_x_cor_neig", "dist_f_cor_neig", "diff_f_cor_neig",
    "length_aws", "eval_aws",
)
# fmt: on
