# The values of a random archive point: the control.
kind: no_structure
