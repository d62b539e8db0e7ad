# Every part of an evolutionary algorithm. Those that the problems have no use for are left out.
# No design returns more than 100 points, so none wins by the size of its front.
parameters:
  population: {type: integer, range: [10, 100], log: true}
  n_offsprings: {type: integer, range: [1, 200], log: true}
  sampling: {type: categorical, values: [random, latin_hypercube, sobol]}
  archive: {type: categorical, values: [none, pruning, nearest, hypervolume]}

  survival:
    type: categorical
    values: [crowding, pruning, nearest, directions, angle_penalty, hypervolume, decomposition]
  alpha: {type: real, range: [0.5, 10], log: true, condition: survival == "angle_penalty"}
  adapt_freq: {type: real, range: [0.02, 0.5], log: true, condition: survival == "angle_penalty"}
  reference_offset: {type: real, range: [0.05, 10], log: true, condition: survival == "hypervolume"}
  scalarising: {type: categorical, values: [tchebycheff, weighted_sum, pbi], condition: survival == "decomposition"}
  penalty: {type: real, range: [0.1, 10], log: true, condition: scalarising == "pbi"}
  normalise: {type: categorical, values: [false, true], condition: survival == "decomposition"}
  replacements: {type: integer, range: [1, 20], log: true, condition: survival == "decomposition"}
  lenient_until: {type: real, range: [0, 0.8], condition: survival != "decomposition"}

  selection: {type: categorical, values: [tournament, shuffle, neighbourhood], condition: survival != "decomposition"}
  tournament_size: {type: integer, range: [2, 10], log: true, condition: 'selection %in% c("tournament", "neighbourhood")'}
  neighbours: {type: integer, range: [2, 50], log: true, condition: survival == "decomposition" | selection == "neighbourhood"}
  mating: {type: real, range: [0, 1], condition: survival == "decomposition" | selection == "neighbourhood"}

  crossover: {type: real, range: [0.1, 1]}
  real_crossover: {type: categorical, values: [sbx, unbounded_sbx, de, de_rand, blend]}
  crossover_index: {type: real, range: [2, 100], log: true, condition: 'real_crossover %in% c("sbx", "unbounded_sbx")'}
  de_scale: {type: real, range: [0.1, 1], condition: 'real_crossover %in% c("de", "de_rand")'}
  de_rate: {type: real, range: [0, 1], condition: 'real_crossover %in% c("de", "de_rand")'}
  blend_alpha: {type: real, range: [0, 1], condition: real_crossover == "blend"}
  category_crossover: {type: categorical, values: [uniform, one_point, two_point]}
  order_crossover: {type: categorical, values: [pmx, ox, lox]}

  mutation: {type: real, range: [0.1, 1]}
  mutated_genes: {type: real, range: [0.25, 4], log: true}
  real_mutation: {type: categorical, values: [polynomial, gaussian, uniform]}
  mutation_index: {type: real, range: [2, 100], log: true, condition: real_mutation == "polynomial"}
  mutation_width: {type: real, range: [0.01, 1], log: true, condition: real_mutation != "polynomial"}
  repair: {type: categorical, values: [clip, reflect, bounce, random]}
  order_mutation: {type: categorical, values: [swap, insertion, inversion]}
