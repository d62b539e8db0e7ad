"""Sampling, crossover and mutation, as compiled steps."""
