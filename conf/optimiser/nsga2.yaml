# nsga2, with the other keys of optimiser=pymoo.
kind: pymoo
algorithm: nsga2
