# Tune on growing sets of problems, and compare the winners.
defaults:
  - scored
  - optimiser: moead
  - optional space: ${optimiser} # or a YAML or irace file
  - tuner: jde
  - search
  - _self_
  - experiment: null

orders: 1 # the problems' own order, and then random ones
subsets: null # in place of nested sets: lists of problem names, or a mapping from a set's name to its list
