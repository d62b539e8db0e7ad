# For pymoo's genetic algorithms. The indices act on real vectors only.
parameters:
  population: {type: integer, range: [10, 300], log: true}
  crossover: {type: real, range: [0.1, 1]}
  mutation: {type: real, range: [0.1, 1]}
  crossover_index: {type: real, range: [2, 100], log: true}
  mutation_index: {type: real, range: [2, 100], log: true}
