# Overlap with the range of the reference.
kind: spread
maximise: true
