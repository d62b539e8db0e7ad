# Mean Euclidean distance from each point of the front to the nearest reference point.
kind: gd
maximise: false # whether more is better
