"""Quality indicators, and the frame that they are measured in."""
