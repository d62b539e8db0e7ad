# Compare static with temporal samples, and true with surrogate landscapes.
defaults:
  - common
  - _self_

landscape: null # the folder or run id of a landscape job; the shipped study by default
features: paper # paper (28 features), all (every column) or a list of names
alpha: 0.05 # the significance level, after Bonferroni's correction
perplexity: 50 # of the maps; it is lowered for a small study
movement_penalty: 0.001 # how strongly dynamic t-SNE holds a point still between checkpoints
epochs: 2000 # steps of each map's descent; the paper takes 10000
