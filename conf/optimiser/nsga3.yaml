# pymoo's NSGA-III. Its other keys are those of optimiser=pymoo.
kind: pymoo
algorithm: nsga3
