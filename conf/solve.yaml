# Run one optimiser, and choose among the designs that it finds.
defaults:
  - optimiser: moead # or module:function, module:Class, or a tuning job's best.yaml, folder or run id
  - executor: local # where runs are made
  - _self_
  - experiment: null # a file of conf/experiment, whose keys replace the defaults

problems: bundled # names, sets (bundled, published, zdt, dtlz, wfg, bbob-biobj), jmetal:NAME, files, module:object
evaluations: 60000 # per run
runs: null # on each problem; 15, but 1 for surrogate_rvea on a problem of your own
problem_options: {} # for all of them, such as objectives, dimension, instance, lower, upper or maximise
indicators: [igd_plus, hypervolume, r2, spread, epsilon] # or module:function or module:Class; each is one game
frame: null # an earlier job's frame.json, folder or run id, or {problem: {near: [...], far: [...]}}
table: # the table for papers
  indicator: hypervolume # any that `indicators` takes
  reference_point: null # in raw objectives: one list, or one per problem
  reference_front: null # in raw objectives: a file of points, or one per problem
reference_front: null # a file of points that scales a problem and serves as its Pareto front; or one per problem
checkpoints: true # evaluations at which runs are scored too, such as [500,2000]; true: a spread; false: none
anytime: false # play games at every checkpoint, and not only at the end
archive: false # score the front of all that a run evaluated, not what it returns
front_size: null # thin every front evenly to at most so many points
seed: 1 # fixes every random choice
workers: null # cores to use; all by default
out: null # the job's folder; a new one under outputs/ by default
name: null # the MLflow run's name
tags: {} # its tags, such as tags.project=wing
store: mlruns # the folder of the MLflow database, the artifacts and the stored runs
reuse: null # stored runs of built-in code, and of yours to resume a job; true: all of yours too; unchecked: without repeating one; false: none
dry_run: false # only count the runs and estimate the time
time_limit: null # seconds after which the job stops; tune then closes with its best so far
