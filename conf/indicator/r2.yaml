# Mean best Tchebycheff value, from the ideal of the reference.
kind: r2
weights: 100 # evenly spread
maximise: false # whether more is better
