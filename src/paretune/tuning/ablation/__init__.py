"""Ablation analysis: which of the changes from the default to a winner give its gain."""
