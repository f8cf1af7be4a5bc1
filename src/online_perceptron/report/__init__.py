"""The replication report: a page for a git host, a table of claims, and Snakemake's captions."""
