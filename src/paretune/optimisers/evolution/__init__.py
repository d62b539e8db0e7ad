"""What the evolutionary algorithms share: their keys, the evaluation of rows, and the generational loop."""
