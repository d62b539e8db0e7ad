# Check a logged job's files, repeat the job, and compare.
defaults:
  - common
  - _self_

run: null # the job's MLflow run id, or its folder
sample: null # repeat only this many of its runs, and take the others from the store
trust: false # allow the job's logged commands and modules to run
