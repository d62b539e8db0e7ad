# Predict final hypervolume from landscape features.
defaults:
  - executor: local # where runs are made
  - _self_
  - experiment: null # a file of conf/experiment, whose keys replace the defaults

landscape: null # the folder or run id of a landscape job; the shipped study by default
features: paper # paper (28 features), all (every column) or a list of names
resamples: 100 # random splits of the problems; the paper takes 1000
trees: 500 # in each forest
max_features: 5 # the most features that a model keeps
log_models: true # fit each final forest and log it as an MLflow model
seed: 1 # fixes every random choice
workers: null # cores to use; all by default
out: null # the job's folder; a new one under outputs/ by default
name: null # the MLflow run's name
tags: {} # its tags, such as tags.project=wing
store: mlruns # the folder of the MLflow database, the artifacts and the stored runs
reuse: null # stored runs of built-in code, and of yours to resume a job; true: all of yours too; unchecked: without repeating one; false: none
dry_run: false # only count the runs and estimate the time
time_limit: null # seconds after which the job stops; tune then closes with its best so far
