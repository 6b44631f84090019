"""Checks ELF files with readelf: binary.py CHECK READELF ARGUMENTS..."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def read(*command: str) -> str:
    return subprocess.check_output([*command, "--wide"], text=True)


def exports(readelf: str, version_script: str, library: str) -> Iterator[str]:
    script = re.sub(r"/\*.*?\*/", "", Path(version_script).read_text(), flags=re.DOTALL)
    listed = re.findall(r'([^\s";]+)"?;', script.split("global:")[1].split("local:")[0])
    rows = (line.split() for line in read(readelf, "--dyn-syms", library).splitlines())
    defined = {row[7] for row in rows if len(row) == 8 and row[6].isdigit() and row[4] != "LOCAL"}
    yield from (f"{name} is exported but not listed" for name in sorted(defined - set(listed)))
    yield from (f"{name} is listed but not exported" for name in listed if name not in defined)
    yield from (f"{name} is listed twice" for name in defined if listed.count(name) > 1)


def segments(readelf: str, library: str) -> Iterator[str]:
    pattern = r"^ +(\w+) +(?:0x\w+ ){5}([RWE ]{3}) (\w+)$"
    found = re.findall(pattern, read(readelf, "--segments", library), flags=re.MULTILINE)
    if "GNU_STACK" not in (kind for kind, _, _ in found):
        yield "with no GNU_STACK segment, the stack is executable"
    yield from (f"{kind} is writable and executable" for kind, flags, _ in found if "WE" in flags)
    if "AArch64" in read(readelf, "--file-header", library):
        if any(kind == "LOAD" and int(align, 16) < 65536 for kind, _, align in found):
            yield "the library cannot be mapped with 64K pages"


def guest(readelf: str, library: str) -> Iterator[str]:
    pattern = r"(?m)^ +TLS +(?:0x\w+ ){4}(0x\w+)"
    for size in re.findall(pattern, read(readelf, "--segments", library)):
        if int(size, 16) > 96:
            yield f"{int(size, 16)} bytes of static TLS may be more than dlopen has to spare"
    for name in re.findall(r" UND (_Zn[wa]m\w*)", read(readelf, "--dyn-syms", library)):
        yield f"{name} is the program's operator new, which must not run under a lock"


def landing_pads(readelf: str, *lists: str) -> Iterator[str]:
    # The library has the note only if the system's start files do, so look at our own objects.
    for path in ";".join(lists).split(";"):
        if path.endswith(".o") and not re.search(
                r"feature: (IBT, SHSTK|BTI)", read(readelf, "--notes", path)):
            yield f"{path} does not declare landing pads"


def main() -> None:
    check, readelf, *arguments = sys.argv[1:]
    if check == "exports":
        faults = exports(readelf, *arguments)
    elif check == "guest":
        faults = guest(readelf, *arguments)
    elif check == "segments":
        faults = segments(readelf, *arguments)
    else:
        faults = landing_pads(readelf, *arguments)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
