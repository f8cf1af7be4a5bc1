"""The largest inputs that are accepted. Each lies well above real use."""

SMALLEST_SIZE = 4
SIZE = 10**9
BINARY_SIZE = 10**6
RUNS = 10**6
EXAMPLES = 10**11
ALPHA = 1e15
POINTS = 10_000
ALPHAS = 10**6
CHANGES = 1000
SERIES = 200
PANELS = 12
BATCHES = 20_000
