"""Searches for an optimiser's parameters."""
