# Cubic radial basis functions over a separable quadratic, fitted to the best and the latest points.
kind: rbf
points_per_variable: 6.4 # points in the fit, which has 64 to 1024
logarithm: false # fit the logarithm of the values above the least
