"""Turns plain scalar formulas into cached SIMD loops. Knows no physics."""
