"""The verdicts, the galleries, the article, and the captions of Snakemake's own report."""
