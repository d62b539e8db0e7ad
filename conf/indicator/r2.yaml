# Mean best Tchebycheff value, from the ideal of the reference.
kind: r2
maximise: false
weights: 100 # evenly spread
