# nsga3, with the other keys of optimiser=pymoo.
kind: pymoo
algorithm: nsga3
