"""What each primitive operator costs on a microcontroller, in `float`.

These are instructions with newlib's maths library, as `tests/benchmarks/processors.py` counts them.
Loading an operand is left to the 1 that each leaf adds.
"""

PROCESSORS = {
    # A division or a root is one instruction, but takes 14 cycles.
    "cortex-m4f": {
        "add": 1,
        "sub": 1,
        "mul": 1,
        "div": 14,
        "neg": 1,
        "abs": 1,
        "sign": 4,
        "min": 4,
        "max": 4,
        "square": 1,
        "cube": 2,
        "sqrt": 14,
        "pow": 250,
        "exp": 68,
        "log": 74,
        "sin": 73,
        "cos": 74,
        "tan": 103,
        "tanh": 105,
        "asin": 66,
        "acos": 61,
        "atan": 60,
    },
    # It has no floating-point unit, so these are in twenties of instructions.
    "cortex-m0": {
        "add": 3,
        "sub": 4,
        "mul": 6,
        "div": 19,
        "neg": 1,
        "abs": 1,
        "sign": 2,
        "min": 3,
        "max": 3,
        "square": 6,
        "cube": 12,
        "sqrt": 16,
        "pow": 454,
        "exp": 121,
        "log": 137,
        "sin": 109,
        "cos": 113,
        "tan": 210,
        "tanh": 205,
        "asin": 169,
        "acos": 165,
        "atan": 156,
    },
}
