# A Gaussian process for each objective and constraint, with a quadratic trend and a fitted scale.
kind: gaussian_process
