"""Models that stand in for a costly objective function."""
