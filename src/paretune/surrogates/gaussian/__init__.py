"""The parts of the surrogate `gaussian_process`."""
