# Compute the landscape features of one sample.
defaults:
  - common
  - _self_

sample: null # a CSV or Parquet file with the columns x1, x2, ..., f1, f2
scale: true # first map each variable to [0, 1] by its range
objectives: null # the two objectives' columns if not f1 and f2, such as [cost,mass]
