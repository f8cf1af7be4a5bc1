"""Names for values and for code, which change whenever what they compute can change."""
