# @package _global_
# The paper's tuning on all eight published systems.
problems: published
evaluations: 60000
runs: 15
tuner: {population: 20, generations: 30, repetitions: 8}
