# Surrogate-assisted runs, with the features of their true and surrogate landscapes.
defaults:
  - optimiser: surrogate_rvea # only surrogate_rvea can be observed
  - executor: local # where runs are made
  - _self_
  - experiment: null # a file of conf/experiment, whose keys replace the defaults

problems: [bbob-biobj-1, bbob-biobj-20, bbob-biobj-41] # with two objectives, and without permutations
surrogates: [knn, lr_knn, no_structure] # or module:regressor or module:Class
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
seed: 1 # fixes every random choice
workers: null # cores to use; all by default
out: null # the job's folder; a new one under outputs/ by default
name: null # the MLflow run's name
tags: {} # its tags, such as tags.project=wing
store: mlruns # the folder of the MLflow database, the artifacts and the stored runs
reuse: null # stored runs of built-in code, and of yours to resume a job; true: all of yours too; unchecked: without repeating one; false: none
dry_run: false # only count the runs and estimate the time
time_limit: null # seconds after which the job stops; tune then closes with its best so far
