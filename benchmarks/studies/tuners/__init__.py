"""Six tuners on the same targets with the same budgets. docs/tuners.md has the method and the results."""
