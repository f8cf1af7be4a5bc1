"""From a config to jobs, from jobs to results, and from results to each figure's table."""
