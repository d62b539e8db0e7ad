"""The parts of an audit: putting a logged job back together, and comparing it with its repeat."""
