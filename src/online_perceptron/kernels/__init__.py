"""Compiles plain formulas, a rule among them, into cached loops that both engines call."""
