"""Compiles each public header alone, and all in several orders: headers.py INCLUDE COMMAND..."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    include, command = Path(sys.argv[1]), sys.argv[2:]
    headers = sorted(include.rglob("*.h"))
    if not headers:
        sys.exit(f"{include} has no headers")
    orders = [random.Random(seed).sample(headers, len(headers)) for seed in range(3)]
    if "-std=c++20" in command:
        headers += sorted(include.glob("*/*.hpp"))
    # Each is included twice, to try its guard. Two opposite orders have every pair both ways.
    orders += [[header, header] for header in headers] + [headers, headers[::-1]]
    with tempfile.TemporaryDirectory() as folder:
        sources = [Path(folder, str(index)) for index in range(len(orders))]
        for source, order in zip(sources, orders):
            source.write_text("".join(f"#include <{h.relative_to(include)}>\n" for h in order))
        return subprocess.call([*command, "-fsyntax-only", f"-I{include}", *map(str, sources)])


if __name__ == "__main__":
    sys.exit(main())
