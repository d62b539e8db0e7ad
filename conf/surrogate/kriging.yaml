# For each objective, a Gaussian process with a linear trend and a Gaussian kernel.
kind: kriging
growth: 1.25 # θ is refitted when the archive has grown by this factor
likelihood_points: 256 # most points, spread evenly over the archive, that θ is fitted to
nugget: 1.0e-08 # added to the diagonal of the correlations
