# pymoo's NSGA-II. Its other keys are those of optimiser=pymoo.
kind: pymoo
algorithm: nsga2
