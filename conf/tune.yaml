# Search an optimiser's parameters.
defaults:
  - scored
  - optimiser: moead
  - optional space: ${optimiser} # or a YAML or irace file
  - tuner: jde
  - search
  - experiment: null
