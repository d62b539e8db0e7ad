"""Keyed, stored units of work, and the executors that do them."""
