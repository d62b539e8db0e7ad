# Mean Euclidean distance from each reference point to the nearest point of the front.
kind: igd
maximise: false # whether more is better
