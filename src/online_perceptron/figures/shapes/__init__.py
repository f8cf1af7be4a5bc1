"""The shapes in which rows are drawn. Each draws itself, on Matplotlib's axes, and gives its key for the legend."""
