# Predict final hypervolume from landscape features.
defaults:
  - common
  - _self_

landscape: null # the folder or run id of a landscape job; the shipped study by default
features: paper # the candidates: paper (28 features), all (every column) or a list of names
resamples: 100 # random splits of the problems; the paper takes 1000
trees: 500 # in each forest
max_features: 5 # the most features that a model keeps
log_models: true # fit each final forest and log it as an MLflow model
