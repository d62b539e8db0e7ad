# MOEA/D, compiled, for variables of any type.
kind: moead
crossover: 1.0 # probability that parents are crossed rather than copied
mutation: 0.2 # probability of one move in a permutation; each of D other variables gets 5 * mutation / D
real_crossover: unbounded_sbx # sbx, unbounded_sbx, de, de_rand or blend, for reals and whole numbers
crossover_index: 20.0 # SBX's distribution index
order_crossover: pmx # pmx, ox or lox, for permutations
order_mutation: swap # swap, insertion or inversion, for permutations
sampling: random # random, latin_hypercube or sobol
mutated_genes: 1.0 # how many variables of such a child mutate on average, apart from permutations
de_scale: 0.5 # differential evolution's F
de_rate: 1.0 # differential evolution's CR
blend_alpha: 0.5 # how far blend reaches past the parents
real_mutation: polynomial # polynomial, gaussian or uniform
mutation_index: 20.0 # polynomial mutation's distribution index
mutation_width: 0.1 # gaussian's deviation, or uniform's largest step, as a share of the range
repair: clip # clip, reflect, bounce or random, for a value outside its bounds
category_crossover: uniform # uniform, one_point or two_point, for bits and categories
population: 100 # members, and any reference directions
n_offsprings: null # children per generation; by default the population, and 1 for MOEA/D
initial: null # designs to start from: a table with a column per variable, or a list
archive: none # none; or return the best of all evaluations, thinned by pruning, nearest or hypervolume
archive_size: 100 # most points in that archive
timeout: null # seconds after which a run is ended, and loses its games
neighbours: 20 # size of a neighbourhood
mating: 0.9 # probability that mates come from the neighbourhood
replacements: 2 # most members that one child replaces
scalarising: tchebycheff # tchebycheff, weighted_sum or pbi
penalty: 5.0 # pbi's price for distance from the weight's direction
normalise: false # divide each objective by its range in the population
