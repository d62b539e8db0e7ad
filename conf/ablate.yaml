# Find which changes give a tuned winner its gain.
defaults:
  - optimiser: null # the tuning's; give again only code or keys that cannot be found
  - executor: local # where runs are made
  - _self_
  - experiment: null # a file of conf/experiment, whose keys replace the defaults

tuned: null # the folder or run id of a job of tune
problems: null # in place of the tuning's
runs: null # per configuration and problem; the tuning's by default
keep: 0.9 # the share of the gain that the simpler configuration aims at
evaluations: null # per run; the tuning's by default
problem_options: null # the tuning's by default
indicators: null # the tuning's by default
frame: null # as in tune; on the tuning's problems, its frames by default
optimiser: {}
seed: 1 # fixes every random choice
workers: null # cores to use; all by default
out: null # the job's folder; a new one under outputs/ by default
name: null # the MLflow run's name
tags: {} # its tags, such as tags.project=wing
store: mlruns # the folder of the MLflow database, the artifacts and the stored runs
reuse: null # stored runs of built-in code, and of yours to resume a job; true: all of yours too; unchecked: without repeating one; false: none
dry_run: false # only count the runs and estimate the time
time_limit: null # seconds after which the job stops; tune then closes with its best so far
