# pymoo's RVEA. Its other keys are those of optimiser=pymoo.
kind: pymoo
algorithm: rvea
