"""The types that everything shares: variables, problems, evaluations, fronts, settings and errors."""
