"""Theory and simulation, which do not know each other, and what they share."""
