# Compare static with temporal samples, and true with surrogate landscapes.
defaults:
  - executor: local # where runs are made
  - _self_
  - experiment: null # a file of conf/experiment, whose keys replace the defaults

landscape: null # the folder or run id of a landscape job; the shipped study by default
features: paper # paper (28 features), all (every column) or a list of names
alpha: 0.05 # the significance level, after Bonferroni's correction
perplexity: 50 # of the maps; it is lowered for a small study
movement_penalty: 0.001 # how strongly dynamic t-SNE holds a point still between checkpoints
epochs: 2000 # steps of each map's descent; the paper takes 10000
seed: 1 # fixes every random choice
workers: null # cores to use; all by default
out: null # the job's folder; a new one under outputs/ by default
name: null # the MLflow run's name
tags: {} # its tags, such as tags.project=wing
store: mlruns # the folder of the MLflow database, the artifacts and the stored runs
reuse: null # stored runs of built-in code, and of yours to resume a job; true: all of yours too; unchecked: without repeating one; false: none
dry_run: false # only count the runs and estimate the time
time_limit: null # seconds after which the job stops; tune then closes with its best so far
