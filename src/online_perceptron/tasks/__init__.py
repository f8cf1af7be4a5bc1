"""Tasks: each computes one result, and is named by a digest of its parameters and of its code."""
