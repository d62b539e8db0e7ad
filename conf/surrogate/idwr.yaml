# The intercept of the regression of values on distance, weighted by inverse distance.
kind: idwr
