"""Fast paths: runs side by side in SIMD lanes, for the experiments that `simulation/choice.py` gives them."""
