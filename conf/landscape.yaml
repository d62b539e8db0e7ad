# Surrogate-assisted runs, with the features of their true and surrogate landscapes.
defaults:
  - common
  - optimiser: surrogate_rvea
  - _self_
  - experiment: null # paper_landscape

problems: [bbob-biobj-1, bbob-biobj-20, bbob-biobj-41] # real problems with two objectives
surrogates: [knn, lr_knn, no_structure] # also idw, idwr, kriging, adaptive or module:regressor
evaluations: 1024 # true evaluations in each run
checkpoints: null # evaluation counts at which to take samples; a quarter, half and all of them by default
runs: 1 # for each problem and surrogate
problem_options: {} # for all of them, such as dimension, instance, lower, upper or maximise
initial: null # a file of evaluations already made; short for optimiser.initial
batch: null # points evaluated at once; short for optimiser.batch
static: null # take a static sample; by default, unless the problem is your own
static_points: 2000 # its size
true_landscape: null # truly evaluate each checkpoint's sample; by default, unless the problem is your own
scale: true # map variables to [0, 1] by their bounds before computing features
keep_samples: false # write each sample to samples/
