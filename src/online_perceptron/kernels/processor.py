"""What the processor offers. numba's NUMBA_CPU_FEATURES can name another."""

from numba.core.registry import cpu_target

MACHINE = cpu_target.target_context.codegen().magic_tuple()
FEATURES = MACHINE[2].split(",")
# How many float32 to take at once.
WIDTH = 16 if "+avx512f" in FEATURES else 8
