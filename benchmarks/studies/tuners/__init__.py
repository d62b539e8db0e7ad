"""Tuners on the same targets. docs/tuners.md has the method and the results."""
