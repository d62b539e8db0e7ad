# Optuna's TPE.
kind: optuna
batch: 4 # configurations proposed at once; fixed, so that results don't depend on the workers
