# RVEA, compiled: one survivor per reference vector, by angle-penalised distance.
kind: rvea
crossover: 1.0 # probability that parents are crossed rather than copied
crossover_index: 30.0 # SBX's distribution index
alpha: 2.0 # how late in a run angles start to be penalised
angle_weight: null # of the angle penalty; by default the number of objectives, but 1 for two
adapt_freq: 0.1 # share of the run between adaptations of the reference vectors
sampling: random # random, latin_hypercube or sobol
mutation: 0.9 # probability that a child mutates
mutated_genes: 1.0 # how many variables of such a child mutate on average, apart from permutations
real_crossover: sbx # sbx, unbounded_sbx, de, de_rand or blend, for reals and whole numbers
de_scale: 0.5 # differential evolution's F
de_rate: 1.0 # differential evolution's CR
blend_alpha: 0.5 # how far blend reaches past the parents
real_mutation: polynomial # polynomial, gaussian or uniform
mutation_index: 20.0 # polynomial mutation's distribution index
mutation_width: 0.1 # gaussian's deviation, or uniform's largest step, as a share of the range
repair: clip # clip, reflect, bounce or random, for a value outside its bounds
category_crossover: uniform # uniform, one_point or two_point, for bits and categories
order_crossover: lox # pmx, ox or lox, for permutations
order_mutation: inversion # swap, insertion or inversion, for permutations
population: 100 # members, and any reference directions
n_offsprings: null # children per generation; by default the population, and 1 for MOEA/D
initial: null # designs to start from: a table with a column per variable, or a list
archive: none # none; or return the best of all evaluations, thinned by pruning, nearest or hypervolume
archive_size: 100 # most points in that archive
timeout: null # seconds after which a run is ended, and loses its games
eliminate_duplicates: true # breed again where a child equals a member or a sibling
lenient_until: 0.0 # share of the run in which a shrinking violation still counts as feasible
