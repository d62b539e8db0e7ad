"""The parts of the tuner `race`."""
