"""The compiled parts of MOEA/D: one search loop, its subproblems, and a genome per kind of solution."""
