# The paper's three parameters.
parameters:
  population: {type: integer, range: [10, 500]}
  crossover: {type: real, range: [0.1, 1]}
  mutation: {type: real, range: [0.1, 1]}
