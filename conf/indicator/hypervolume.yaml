# The volume that the front dominates, up to the far corner.
kind: hypervolume
maximise: true
exact_work: 100000 # exact while points^(objectives/2 - 1) is within this; else a fixed quasi-random estimate
samples: 16384 # of that estimate
