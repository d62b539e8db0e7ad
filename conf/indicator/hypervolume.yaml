# The volume that the front dominates, up to the far corner.
kind: hypervolume
maximise: true
exact_up_to: 5 # objectives; with more, a fixed quasi-random estimate
samples: 16384 # of that estimate
