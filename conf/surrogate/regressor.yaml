# Anything with `fit` and `predict`.
kind: regressor
reference: null
estimator: null
