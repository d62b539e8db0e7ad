# Mean distance from each reference point to what the front dominates.
kind: igd_plus
maximise: false # whether more is better
