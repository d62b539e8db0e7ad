# Run one optimiser several times.
defaults:
  - scored
  - optimiser: moead # or a tuning job's best.yaml, folder or run id
  - _self_
  - experiment: null
