"""What may be tuned: parameters, their conditions, and the files that describe them."""
