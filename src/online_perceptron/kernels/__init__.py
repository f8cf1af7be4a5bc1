"""Compiles plain formulas, a rule among them, into cached loops that the theory and the simulations call."""
