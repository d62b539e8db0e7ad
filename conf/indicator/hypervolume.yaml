# The volume that the front dominates, up to the frame's reference point.
kind: hypervolume
maximise: true # whether more is better
exact_work: 100000 # exact while points^(objectives/2 - 1) is within this; else an estimate
samples: 16384 # of that quasi-random estimate
thorough: false # also exact wherever that takes under about half a second per front
