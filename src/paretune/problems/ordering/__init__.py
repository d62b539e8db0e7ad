"""The integration and test order problem: its files, costs, exact fronts and sources of systems."""
