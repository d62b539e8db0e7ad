# Any assembly of the compiled parts, so that `tune` designs an algorithm. By default it is NSGA-II.
kind: moea
survival: crowding # crowding, pruning, nearest, directions, angle_penalty, hypervolume or decomposition
alpha: 2.0 # how late in a run angles start to be penalised
angle_weight: null # of the angle penalty; by default the number of objectives, but 1 for two
adapt_freq: 0.1 # share of the run between adaptations of the reference vectors
reference_offset: 10.0 # how far the hypervolume's reference point lies past the nadir, in ranges
selection: tournament # tournament, feasibility (a tournament on violation alone), shuffle, random or neighbourhood
tournament_size: 2 # entrants of each tournament
neighbours: 20 # size of a neighbourhood
mating: 0.9 # probability that mates come from the neighbourhood
sampling: random # random, latin_hypercube or sobol
crossover: 0.9 # probability that parents are crossed rather than copied
mutation: 0.9 # probability that a child mutates
mutated_genes: 1.0 # how many variables of such a child mutate on average, apart from permutations
real_crossover: sbx # sbx, unbounded_sbx, de, de_rand or blend, for reals and whole numbers
crossover_index: 15.0 # SBX's distribution index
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
replacements: 2 # most members that one child replaces
scalarising: tchebycheff # tchebycheff, weighted_sum or pbi
penalty: 5.0 # pbi's price for distance from the weight's direction
normalise: false # divide each objective by its range in the population
eliminate_duplicates: true # breed again where a child equals a member or a sibling
lenient_until: 0.0 # share of the run in which a shrinking violation still counts as feasible
