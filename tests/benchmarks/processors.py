"""Instructions for each operator on a Cortex-M, counted under QEMU, for the presets of `costs`."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from genomial import Model
from genomial.core.language.operators import OPERATORS

from .publishing import DOCS, command_line, markdown_table, show

BOARD = DOCS.parent / "examples" / "firmware"
FLAGS = {
    "cortex-m4f": "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
    "cortex-m0": "-mcpu=cortex-m0",
}
BUILD = "arm-none-eabi-gcc -mthumb -O2 -fno-math-errno --specs=nano.specs -nostartfiles"
RUN = "qemu-system-arm -M mps2-an386 -display none -semihosting -icount shift=0 -kernel"
PRIMITIVES = [operator for operator in OPERATORS.values() if not operator.is_compound]
MAIN = """
#include "board.h"
static volatile float result;
__attribute__((noipa)) static void count(float f(const float[2]), float high) {
    const uint32_t start = instructions();
    for (int k = 1; k <= 1000; k++) result = f((float[]){high / 1001 * k, 1.7f});
    print_number(instructions() - start);
    print(" ");
}
int main(void) { %s return 0; }
"""


def instructions(processor):
    """The mean of each primitive on arguments up to 3 or its domain's end, less a bare call's."""
    headers, calls = [], []
    for place, operator in enumerate(PRIMITIVES):
        call = f"{operator.name}({', '.join('ab'[: operator.arity])})"
        for name, text in (f"f{place}", call), (f"bare{place}", "a"):
            headers.append(Model.parse(text, ["a", "b"]).to_c(name, "float"))
            calls.append(f"count({name}, {min(3, operator.domain[1])});")
    with TemporaryDirectory() as folder:
        source, image = Path(folder, "main.c"), Path(folder, "image")
        source.write_text("".join(headers) + MAIN % " ".join(calls))
        files = f"-I{BOARD}", f"-T{BOARD / 'memory.ld'}", BOARD / "board.c", source
        subprocess.run(
            [*BUILD.split(), *FLAGS[processor].split(), *files, "-lm", "-o", image], check=True
        )
        counts = subprocess.run(
            [*RUN.split(), image], capture_output=True, check=True
        ).stderr.split()
    return [round((int(busy) - int(bare)) / 1000) for busy, bare in zip(counts[::2], counts[1::2])]


def main(arguments=None):
    options = command_line(__doc__).parse_args(arguments)
    rows = [[processor, *map(str, instructions(processor))] for processor in FLAGS]
    show("processors", markdown_table(["", *(each.name for each in PRIMITIVES)], rows), options)


if __name__ == "__main__":
    main()
