# MOEA/D, compiled, for variables of any type.
kind: moead
population: 100 # subproblems, with one member each
crossover: 1.0 # probability that a child is crossed rather than copied
mutation: 0.2 # probability of one move in a permutation; each of D other variables gets 5 * mutation / D
neighbours: 20 # size of a subproblem's neighbourhood
mating: 0.9 # probability that the pool is the neighbourhood rather than everyone
replacements: 2 # most members that one child replaces
scalarising: tchebycheff # tchebycheff, weighted_sum or pbi
penalty: 5.0 # pbi's price for distance from the weight's direction
normalise: false # divide each objective by its range in the population
order_crossover: pmx # pmx or ox, for permutations
order_mutation: swap # swap or insertion, for permutations
crossover_index: 20.0 # SBX's distribution index
mutation_index: 20.0 # polynomial mutation's distribution index
