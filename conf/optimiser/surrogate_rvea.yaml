# Surrogate-assisted search, for problems whose evaluations are expensive.
kind: surrogate_rvea
surrogate: gaussian_process # a name in conf/surrogate, {kind: name, ...} with its settings, or module:object
infill: null # better_half, the paper's; gain or expected_gain, in hypervolume; by default the surrogate's own
start: null # points of the first sample, less those in `initial`; by default 3 to 10, or 32 with RVEA
initial: null # a table of evaluations already made; they are outside the budget
objectives: null # its objectives' columns, if they are not named as in the problem
variables: null # its variables' columns in the problem's order, likewise
batch: 1 # points evaluated at once in each cycle
region: null # the worst value of interest in some objectives, such as {mass: 1700}
noisy: false # whether one design's values vary; a problem may also say so itself
archive: null # most points that the surrogate learns from: the best and the latest
population: 32 # RVEA's reference vectors, and its children per generation
surrogate_evaluations: 2000 # predictions in each cycle
alpha: 1000000.0 # how late in a cycle RVEA starts to penalise angles
