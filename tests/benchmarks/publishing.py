"""Writing a benchmark's figures into the docs."""

import argparse
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def command_line(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--publish", action="store_true", help="write the figures into the docs")
    return parser


def markdown_table(header, rows):
    return "\n".join(
        f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows]
    )


def show(name, text, options):
    """Print the text. With --publish, also put it between its markers in docs/benchmarks.md."""
    print(text, end="\n\n")
    if options.publish:
        page = DOCS / "benchmarks.md"
        before, _, after = re.split(f"<!-- /?{name} -->", page.read_text(encoding="utf-8"))
        page.write_text(
            f"{before}<!-- {name} -->\n{text}\n<!-- /{name} -->{after}", encoding="utf-8"
        )
