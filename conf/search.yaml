# Keys of the jobs that tune.
test_problems: null # on which the winner also meets the default
budget: null # most runs for the search; by default, what the plan below takes
tuner: # the plan of every tuner
  population: 20
  generations: 10 # after the first population
  repetitions: 3 # independent searches, whose winners meet in a tournament
space:
  file: null # YAML or irace's parameter format, in place of the optimiser's usual space
  defaults: {} # the player 'default', where it differs from the optimiser's own values
