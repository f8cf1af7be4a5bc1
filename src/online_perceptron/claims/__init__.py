"""What the papers state, and a measurement of each statement."""
