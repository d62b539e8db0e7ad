# Check a logged job's files, repeat the job, and compare.
defaults:
  - executor: local # where runs are made
  - _self_
  - experiment: null # a file of conf/experiment, whose keys replace the defaults

run: null # the job's MLflow run id, or its folder
sample: null # repeat only this many of its runs, and take the others from the store
trust: false # allow the job's logged commands and modules to run
seed: 1 # fixes every random choice
workers: null # cores to use; all by default
out: null # the job's folder; a new one under outputs/ by default
name: null # the MLflow run's name
tags: {} # its tags, such as tags.project=wing
store: mlruns # the folder of the MLflow database, the artifacts and the stored runs
reuse: null # stored runs of built-in code, and of yours to resume a job; true: all of yours too; unchecked: without repeating one; false: none
dry_run: false # only count the runs and estimate the time
time_limit: null # seconds after which the job stops; tune then closes with its best so far
