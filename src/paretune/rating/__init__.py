"""Tournaments, Glicko-2 ratings and verdicts."""
