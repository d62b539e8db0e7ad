# Surrogate-assisted RVEA, for problems whose evaluations are expensive.
kind: surrogate_rvea
surrogate: gaussian_process # a name in conf/surrogate, {kind: name, ...} with its settings, or module:object
infill: null # better_half, the paper's; or gain, in predicted hypervolume; by default gain for adaptive alone
start: 32 # points of the initial Latin hypercube; those in `initial` take their place
initial: null # a table of evaluations already made; they are outside the budget
objectives: null # its objectives' columns, if they are not named as in the problem
variables: null # its variables' columns in the problem's order, likewise
batch: 1 # points evaluated at once in each cycle
archive: null # most points that the surrogate learns from: the best and the latest
population: 32 # RVEA's reference vectors, and its children per generation
surrogate_evaluations: 2000 # predictions in each cycle
alpha: 1000000.0 # how late in a cycle RVEA starts to penalise angles
