# All that MOEA/D can vary on test orders.
parameters:
  population: {type: integer, range: [10, 500], log: true}
  crossover: {type: real, range: [0, 1]}
  mutation: {type: real, range: [0.1, 1]}
  neighbours: {type: integer, range: [2, 100], log: true}
  mating: {type: real, range: [0, 1]}
  replacements: {type: integer, range: [1, 20], log: true}
  scalarising: {type: categorical, values: [tchebycheff, weighted_sum, pbi]}
  penalty: {type: real, range: [0.1, 10], log: true, condition: scalarising == "pbi"}
  normalise: {type: categorical, values: [false, true]}
  order_crossover: {type: categorical, values: [pmx, ox]}
  order_mutation: {type: categorical, values: [swap, insertion]}
