# The values of the nearest archive point.
kind: knn
