"""From a figure's config to its tasks, its table and its files."""
