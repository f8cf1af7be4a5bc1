"""Monte Carlo runs at finite N."""
