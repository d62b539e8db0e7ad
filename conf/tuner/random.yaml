# Random search.
kind: random
