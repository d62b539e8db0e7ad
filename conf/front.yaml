# Find the exact or known Pareto front.
defaults:
  - common
  - _self_
  - experiment: null

problems: bundled # names, sets (bundled, published), files, folders or module:object
problem_options: {} # for all of them, such as objectives
seconds: 60 # per problem; a front that is not proven by then is marked so
