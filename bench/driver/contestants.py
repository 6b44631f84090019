"""Builds the case programs, and says how each is run."""

import ctypes.util
import enum
import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
PEER_LIBRARIES = {"libobjc2": "libobjc.so.4.6", "objfw": "libobjfwrt.so"}
PEER_NAMES = {"libobjc2": "libobjc2", "objfw": "ObjFW", "gcc": "GCC libobjc"}
OURS, APPLE, GCC_ABI, SWAPPED = "miniobjc", "Apple ABI", "GCC ABI", "swapped"


class SetupError(Exception):
    """Something that the user has to put right."""


class Side(enum.Enum):
    MINIOBJC = enum.auto()
    PEER = enum.auto()


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    target: float
    size: int
    tenfold: bool
    memory: bool

    @property
    def label(self) -> str:
        return f"{self.title} ({self.size:,})" if self.size else self.title


@dataclass
class Contestant:
    """One program in one environment."""

    name: str
    side: Side
    program: Path
    variables: dict[str, str] = field(default_factory=dict)
    cases: dict[str, Case] = field(default_factory=dict)
    compiler: str = ""

    @property
    def environment(self) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if k != "LD_PRELOAD"}
        return inherited | self.variables

    def inspect(self) -> None:
        """Asks the program for its cases, and checks that it got the intended libraries."""
        done = subprocess.run(
            [self.program, "--describe"], env=self.environment, capture_output=True, text=True)
        if done.returncode != 0:
            raise SetupError(f"{self.name} does not start: {done.stderr.strip()}")
        description = json.loads(done.stdout)
        runtime, malloc = (Path(description[key]).name for key in ("runtime", "malloc"))
        if runtime.startswith("libminiobjc") != (self.side is Side.MINIOBJC):
            raise SetupError(f"{self.name} runs on the wrong runtime, {description['runtime']}")
        if ("mimalloc" in malloc) != ("LD_PRELOAD" in self.variables):
            raise SetupError(f"{self.name} takes malloc from the wrong library, {malloc}")
        self.cases = {case["name"]: Case(**case) for case in description["cases"]}
        self.compiler = description["compiler"]


@dataclass(frozen=True)
class Peer:
    kind: str
    prefix: Path
    library: Path


def find_peer(prefix: Path) -> Peer:
    prefix = prefix.resolve()
    for kind, name in PEER_LIBRARIES.items():
        for folder in ("lib", "lib64", "lib/*-linux-gnu"):
            for library in prefix.glob(f"{folder}/{name}"):
                return Peer(kind, prefix, library)
    raise SetupError(f"{prefix} has neither lib/libobjc.so.4.6 nor lib/libobjfwrt.so")


def find_gcc_peer() -> Peer | None:
    if not shutil.which("gcc"):
        return None
    answer = subprocess.check_output(["gcc", "-print-file-name=libobjc.so"], text=True)
    library = Path(answer.strip())
    installed = library.is_absolute() and (library.parent / "include/objc").is_dir()
    return Peer("gcc", library.parent, library) if installed else None


def cmake(*arguments: str | Path) -> None:
    done = subprocess.run(
        ["cmake", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise SetupError(f"cmake {' '.join(map(str, arguments))} failed:\n{done.stdout[-3000:]}")


def build_targets(directory: Path, *targets: str) -> None:
    cmake("--build", directory, "--parallel", str(os.cpu_count() or 1), "--target", *targets)


class Build:
    """A build directory of miniobjc, configured with the benchmarks."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.bench = self.directory / "bench"
        settings = self.bench / "settings.json"
        if not settings.is_file():
            raise SetupError(f"{directory} was not configured with -DMINIOBJC_BENCHMARKS=ON")
        # Building also brings the settings up to date.
        build_targets(self.directory, "miniobjc_as_libobjc_4.6")
        self.settings: dict[str, str] = json.loads(settings.read_text())

    def ours(self, abi: str, name: str) -> Contestant:
        build_targets(self.directory, f"bench-{abi}")
        return Contestant(name, Side.MINIOBJC, self.bench / f"bench-{abi}")

    def peer(self, peer: Peer, foundation: Path | None = None) -> list[Contestant]:
        """The peer with and without mimalloc and, for libobjc2, with miniobjc in its place."""
        directory = self.bench / "peers" / peer.kind
        target = "bench-foundation" if foundation else f"bench-{peer.kind}"
        options = [f"-DPEER={peer.kind}", f"-DPEER_PREFIX={peer.prefix}",
                   f"-DPEER_LIBRARY={peer.library}", f"-DFOUNDATION_PREFIX={foundation or ''}"]
        options += [f"-D{key}={value}" for key, value in self.settings.items()
                    if key.isupper()]
        cmake("-S", BENCH / "peer", "-B", directory, "-G", self.settings["generator"], *options)
        build_targets(directory, target)

        program, name = directory / target, PEER_NAMES[peer.kind]
        path = {"LD_LIBRARY_PATH": str(peer.library.parent)}
        contestants = [Contestant(name, Side.PEER, program, path)]
        if mimalloc := ctypes.util.find_library("mimalloc"):
            preload = path | {"LD_PRELOAD": mimalloc}
            contestants.append(Contestant(f"{name} + mimalloc", Side.PEER, program, preload))
        if peer.kind == "libobjc2":
            drop_in = {"LD_LIBRARY_PATH": str(self.directory / "lib/miniobjc")}
            contestants.append(Contestant(SWAPPED, Side.MINIOBJC, program, drop_in))
        return contestants
