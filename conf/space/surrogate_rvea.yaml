# The surrogate, and how long RVEA searches it.
parameters:
  surrogate: {type: categorical, values: [knn, lr_knn, idw, rbf, adaptive, gaussian_process]}
  start: {type: integer, range: [4, 64], log: true}
  population: {type: integer, range: [8, 128], log: true}
  surrogate_evaluations: {type: integer, range: [256, 4000], log: true}
