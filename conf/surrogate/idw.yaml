# The mean of the archive's values, weighted by inverse distance.
kind: idw
