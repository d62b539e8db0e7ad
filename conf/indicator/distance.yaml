# Distance from the nearest point to the box that hypervolume counts.
kind: distance
maximise: false # whether more is better
