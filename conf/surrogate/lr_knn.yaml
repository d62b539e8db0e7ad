# A linear fit to the nearest archive points.
kind: lr_knn
neighbours: 32 # points in each fit
ridge: 1.0e-06 # penalty on slopes, as a share of the mean variance of those points
