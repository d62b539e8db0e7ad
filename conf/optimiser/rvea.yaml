# rvea, with the other keys of optimiser=pymoo.
kind: pymoo
algorithm: rvea
