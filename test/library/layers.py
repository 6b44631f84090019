"""Checks that a file includes only its own layer and those below it: layers.py RUNTIME"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["base", "zone", "isa", "model", "dispatch", "ffi", "object", "language", "abi",
          "inspect"]


def may_include(source: Path, header: Path) -> bool:
    layer, other = source.parts[0], header.parts[0]
    if layer == other == "abi":
        # The ABIs know nothing of each other. abi/ itself and abi/gnu/ hold what they share.
        return len(header.parts) == 2 or header.parts[1] in (source.parts[1], "gnu")
    return other in LAYERS[: LAYERS.index(layer) + 1]


def faults(runtime: Path) -> Iterator[str]:
    # Start-up, which is in no layer, joins them all.
    sources = [path for path in runtime.glob("*/**/*") if path.is_file()]
    if not sources:
        yield f"{runtime} has no sources"
    for path in sorted(sources):
        for header in re.findall(r'^# *include "(.*)"', path.read_text(), flags=re.MULTILINE):
            if not may_include(path.relative_to(runtime), Path(header)):
                yield f"{path} must not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
