"""The limit N → ∞, in which the order parameters obey differential equations."""
