# Keys of the jobs that score fronts.
defaults:
  - common
  - _self_

problems: bundled # names, sets (bundled, published, bbob-biobj), files, folders or module:object
problem_options: {} # for all of them, such as objectives, dimension, instance, lower, upper or maximise
evaluations: 60000 # per run
runs: 15 # per player and problem in a tournament
indicators: [igd_plus, hypervolume, r2, spread, epsilon] # each is one game; also distance or module:function
reference_front: null # a file of points that scales a problem and serves as its Pareto front; or one per problem
frame: null # an earlier job's frame.json, folder or run id, or {problem: {near: [...], far: [...]}}
table: # the table for papers
  indicator: hypervolume
  reference_point: null # in raw objectives: one list, or one per problem
  reference_front: null # in raw objectives: a file of points, or one per problem
