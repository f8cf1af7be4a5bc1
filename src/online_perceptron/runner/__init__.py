"""What the Snakefile calls, and what a user sees of a build."""
