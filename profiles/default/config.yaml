# Snakemake reads this file on every run.
cores: all
# Results are named by their content, so a changed parameter needs no trigger.
rerun-triggers: [mtime]
rerun-incomplete: true
# Jobs are many and short: keep Snakemake's cost for each one low.
force-use-threads: true
scheduler: greedy
max-checksum-file-size: 0
