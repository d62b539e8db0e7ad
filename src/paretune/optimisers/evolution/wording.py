"""An assembly of parts, in one sentence."""

from collections.abc import Mapping
from typing import Any

_SAMPLING = {"random": "a random sample", "latin_hypercube": "a Latin hypercube", "sobol": "a Sobol sequence"}
_SELECTION = {
    "tournament": "by tournaments of {tournament_size}",
    "feasibility": "by tournaments of {tournament_size} on violation alone",
    "shuffle": "in turn, in random order",
    "random": "at random",
    "neighbourhood": "by tournaments of {tournament_size}, with {mating:.0%} of mates from among about "
    "{neighbours} neighbours",
}
_CROSSOVER = {
    "sbx": "SBX (index {crossover_index:.3g})",
    "unbounded_sbx": "unbounded SBX (index {crossover_index:.3g})",
    "de": "DE/current/1/bin (F {de_scale:.2g}, CR {de_rate:.2g})",
    "de_rand": "DE/rand/1/bin (F {de_scale:.2g}, CR {de_rate:.2g})",
    "blend": "blend crossover (α {blend_alpha:.2g})",
}
_MUTATION = {
    "polynomial": "polynomial steps (index {mutation_index:.3g})",
    "gaussian": "Gaussian steps (width {mutation_width:.2g})",
    "uniform": "uniform steps (width {mutation_width:.2g})",
}
_REPAIR = {"clip": "clipping", "reflect": "reflection", "bounce": "bouncing back", "random": "a new draw"}
_THINNING = {
    "crowding": "crowding distance",
    "pruning": "crowding distance, taken anew after each removal",
    "nearest": "distance to the nearest neighbour",
    "directions": "reference directions",
    "hypervolume": "hypervolume contribution",
}
_SURVIVAL = {name: f"by rank and then {rule}" for name, rule in _THINNING.items()} | {
    "angle_penalty": "by angle-penalised distance (α {alpha:.2g})",
    "decomposition": "by {scalarising} subproblems, where a child replaces at most {replacements}",
}


def in_words(keys: Mapping[str, Any], inert: set[str]) -> str:
    """From the keys of `moea`, of which those that are `inert` have no variables to act on."""
    is_decomposed = keys["survival"] == "decomposition"
    operators = {
        "real_crossover": (_CROSSOVER[keys["real_crossover"]], _MUTATION[keys["real_mutation"]]),
        "category_crossover": (
            f"{keys['category_crossover'].replace('_', '-')} crossover",
            "a change of level",
        ),
        "order_crossover": (keys["order_crossover"].upper(), keys["order_mutation"]),
    }
    used = [pair for name, pair in operators.items() if name not in inert]
    crossovers, mutations = (" or ".join(names) for names in zip(*used, strict=True))
    children = min(keys["n_offsprings"], keys["population"]) if is_decomposed else keys["n_offsprings"]
    selection = (
        "from {neighbours} neighbours {mating:.0%} of the time"
        if is_decomposed
        else _SELECTION[keys["selection"]]
    )
    clauses = [
        f"starts {{population}} members from {_SAMPLING[keys['sampling']]}",
        f"breeds {children} at a time from parents chosen {selection}",
        f"crosses {{crossover:.0%}} of them by {crossovers}",
        f"mutates {{mutation:.0%}} by {mutations}"
        + ", in about {mutated_genes:.2g} of the variables" * ("mutated_genes" not in inert),
        *[f"keeps to the bounds by {_REPAIR[keys['repair']]}"] * ("repair" not in inert),
        f"chooses survivors {_SURVIVAL[keys['survival']]}",
    ]
    clauses[-1] += ", with objectives scaled by their ranges" * (is_decomposed and keys["normalise"])
    if keys["lenient_until"] and not is_decomposed and "lenient_until" not in inert:
        clauses.append("forgives small violations for {lenient_until:.0%} of the run")
    if keys["archive"] != "none":
        clauses.append(f"returns an archive of {{archive_size}}, thinned by {_THINNING[keys['archive']]}")
    return f"{'; '.join(clauses[:-1])}; and {clauses[-1]}".format_map(
        {**keys, "neighbours": min(keys["neighbours"], keys["population"])}
    )
