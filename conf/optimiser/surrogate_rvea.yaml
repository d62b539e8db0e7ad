# Surrogate-assisted RVEA, for real vectors whose evaluations are expensive.
kind: surrogate_rvea
surrogate: adaptive # a name in conf/surrogate, {kind: name, ...} with its settings, or module:regressor
infill: null # better_half, the paper's; or gain, in predicted hypervolume; by default gain for adaptive alone
start: 32 # points of the Latin hypercube that is evaluated first; initial ones take their place
initial: null # a file of evaluations already made, x1, ..., f1, ...; they are outside the budget
objectives: null # the objective columns of that file, if they are not f1, f2, ...
variables: null # its variables' columns in the problem's order, if they are not x1, x2, ...
batch: 1 # points evaluated at once in each cycle
archive: null # most points that the surrogate learns from: the best and the latest
population: 32 # RVEA's reference vectors, and its children per generation
surrogate_evaluations: 2000 # predictions in each cycle
alpha: 1.0e+6 # how late in a cycle RVEA starts to penalise angles
