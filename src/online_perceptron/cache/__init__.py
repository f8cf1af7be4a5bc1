"""Results, each named by a digest of its parameters and of the code that computes it."""
