# Overlap with the range of the reference.
kind: spread
maximise: true # whether more is better
