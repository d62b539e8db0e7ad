"""The parts of the optimiser `surrogate_rvea`."""
