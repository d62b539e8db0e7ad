# For any pymoo algorithm. Those that change nothing in it are left out.
parameters:
  population: {type: integer, range: [10, 300], log: true}
  crossover: {type: real, range: [0.1, 1]}
  mutation: {type: real, range: [0.1, 1]}
  crossover_index: {type: real, range: [2, 100], log: true}
  mutation_index: {type: real, range: [2, 100], log: true}
  CR: {type: real, range: [0.05, 1]}
  variant: {type: categorical, values: [DE/rand/1/bin, DE/rand/1/exp, DE/ranked/1/bin, DE/current-to-rand/1/bin]}
  n_neighbors: {type: integer, range: [2, 50], log: true}
  prob_neighbor_mating: {type: real, range: [0, 1]}
