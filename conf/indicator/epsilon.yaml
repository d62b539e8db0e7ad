# The least shift that makes the front cover the reference.
kind: epsilon
maximise: false # whether more is better
