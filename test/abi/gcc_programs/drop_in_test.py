"""Runs programs on GCC's libobjc and on the drop-in, and compares."""
import io
import os
import plistlib
import shutil
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

# LD_PRELOAD cannot hold a path with a space.
LINKS = tempfile.TemporaryDirectory()
DROP_IN = Path(LINKS.name, "lib/miniobjc")
DROP_IN.parent.symlink_to(Path(os.environ["DROP_IN"]).parent)
SOURCE = Path(__file__).with_name("own_root.m").resolve()
WAYS_IN = [
    {"LD_LIBRARY_PATH": str(DROP_IN)},
    {"LD_PRELOAD": str(DROP_IN / "libobjc.so.4")},
]
FILES = {f"top/folder {n % 7}/file{n}.txt": b"line %d\n" % n * n
         for n in range(200)}

# The exit status, the output, and every file afterwards.
Outcome = tuple[int, bytes, dict[Path, bytes]]


class Comparison(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.inputs = self.root / "inputs"
        self.inputs.mkdir()

    def outcome(self, command: list[str], way: dict[str, str]) -> Outcome:
        """Runs in a fresh copy of the inputs, and checks what was loaded."""
        work, trace = self.root / "work", self.root / "trace"
        shutil.copytree(self.inputs, work)
        trace.mkdir()
        result = subprocess.run(
            command, cwd=work, timeout=60,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC",
                 "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(trace / "log"),
                 **way})
        loaded = [Path(line.split("calling init: ")[1])
                  for log in trace.iterdir()
                  for line in log.read_text().splitlines()
                  if "calling init: " in line]
        self.assertEqual(
            any(path.name.startswith("libminiobjc") for path in loaded),
            bool(way))
        self.assertEqual(
            any(path.name.startswith("libobjc") and path.parent != DROP_IN
                for path in loaded),
            not way)
        files = {path.relative_to(work): path.read_bytes()
                 for path in work.rglob("*") if path.is_file()}
        shutil.rmtree(work)
        shutil.rmtree(trace)
        return result.returncode, result.stdout, files

    def agreed(self, *command: str) -> Outcome:
        wanted = self.outcome(list(command), {})
        for way in WAYS_IN:
            self.assertEqual(self.outcome(list(command), way), wanted, way)
        return wanted


class DebianTools(Comparison):
    def write_archives(self) -> list[str]:
        with zipfile.ZipFile(self.inputs / "a.zip", "w",
                             zipfile.ZIP_DEFLATED) as zipped:
            for name, data in FILES.items():
                zipped.writestr(name, data)
        with tarfile.open(self.inputs / "a.tar.xz", "w:xz") as tarred:
            for name, data in FILES.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                tarred.addfile(entry, io.BytesIO(data))
        return ["a.zip", "a.tar.xz"]

    def test_lsar_lists_and_verifies(self) -> None:
        # For a solid archive, -j prints addresses, which change on every run.
        for archive in self.write_archives():
            for option in "-l", "-j" if archive == "a.zip" else "-t":
                status, output, _ = self.agreed("lsar", option, archive)
                self.assertEqual(status, 0)
                self.assertIn(b"le199.txt", output)

    def test_unar_extracts(self) -> None:
        for archive in self.write_archives():
            _, _, files = self.agreed("unar", archive)
            for name, data in FILES.items():
                self.assertEqual(files[Path(name)], data)

    def test_unar_catches_its_exceptions_on_a_cut_archive(self) -> None:
        archive = self.inputs / self.write_archives()[1]
        archive.write_bytes(archive.read_bytes()[:-600])
        self.assertEqual(self.agreed("unar", archive.name)[0], 1)

    def test_plparse_accepts_each_format_and_rejects_junk(self) -> None:
        value = {"list": [1, 2.5, "text", b"\0\1", True], "map": {"a": "b"}}
        (self.inputs / "xml").write_bytes(plistlib.dumps(value))
        (self.inputs / "text").write_text('{a = (1, "two", <0a0b>);}')
        (self.inputs / "junk").write_text("{a = (1, ")
        for name in "xml", "text":
            self.assertIn(b"a dictionary", self.agreed("plparse", name)[1])
        self.assertNotIn(b"a dictionary", self.agreed("plparse", "junk")[1])

    def test_plmerge_merges(self) -> None:
        (self.inputs / "into").write_text("{kept = 1; changed = old;}")
        (self.inputs / "from").write_text(
            "{changed = new; %s}"
            % " ".join(f"key{n} = ({n}, x);" for n in range(500)))
        merged = self.agreed("plmerge", "into", "from")[2][Path("into")]
        for text in b"kept", b"new", b"key499":
            self.assertIn(text, merged)


class Compilers(Comparison):
    def compile(self, *command: str) -> None:
        subprocess.run(command, cwd=self.inputs, check=True)

    def link(self, *libraries: str) -> None:
        self.compile("gcc", "-c", "-DROOT", str(SOURCE), "-o", "root.o")
        self.compile("gcc", "-fobjc-exceptions", str(SOURCE), "root.o",
                     "-o", "program", *libraries)

    def test_a_program_keeps_its_own_root_from_a_later_module(self) -> None:
        self.link("-lobjc")
        self.assertEqual(self.agreed("./program")[:2], (0, b"Thing caught\n"))

    def test_the_drop_ins_own_tests_say_the_same_on_gccs_runtime(self) -> None:
        tests = SOURCE.parents[2]
        self.compile("gcc", "-c", str(tests / "support/check.c"))
        for name in "reflection", "forwarding":
            self.compile("gcc", "-std=gnu11", "-w", "-fobjc-exceptions",
                         f"-I{tests}/support", f"{tests}/drop_in/gcc/{name}.m",
                         "check.o", "-o", name, "-lobjc")
            self.assertEqual(self.agreed(f"./{name}")[0], 0)

    def test_a_second_class_of_one_name_is_ignored(self) -> None:
        for name in "first", "second":
            (self.inputs / f"{name}.m").write_text(
                "#include <stdio.h>\n@interface Twin @end\n@implementation Twin\n"
                f'+ (void)load {{ puts("{name}"); }}\n@end\n')
        (self.inputs / "main.c").write_text("int main(void) { return 0; }")
        self.compile("gcc", "-w", "-shared", "-fPIC", "first.m", "-o", "first.so", "-lobjc")
        self.compile("gcc", "-w", "main.c", "second.m", "-Wl,--no-as-needed", "./first.so",
                     "-o", "program", "-lobjc")
        self.assertEqual(self.agreed("./program")[:2], (0, b"first\n"))

    def test_a_subclass_of_a_class_that_has_grown_gets_no_warning(self) -> None:
        base = "@interface Base {{ Class isa; {} }} + (int)zero; @end\n"
        (self.inputs / "base.m").write_text(
            base.format("long grown, more;")
            + "@implementation Base + (int)zero { return 0; } @end")
        (self.inputs / "main.m").write_text(
            base.format("") + "@interface Stale : Base { int own; } @end\n"
            "@implementation Stale @end\nint main(void) { return [Stale zero]; }")
        self.compile("gcc", "-w", "base.m", "main.m", "-o", "program", "-lobjc")
        self.assertEqual(self.agreed("./program")[:2], (0, b""))

    def test_a_root_class_alone_constructs_and_destroys_cxx_ivars(self) -> None:
        self.compile("g++", "-fobjc-call-cxx-cdtors", str(SOURCE.with_name("own_structors.mm")),
                     "-o", "program", "-lobjc")
        self.assertEqual(self.agreed("./program")[:2], (0, b"constructed\ndestroyed\n"))

    def test_a_blocks_runtime_in_front_gets_no_warning(self) -> None:
        (self.inputs / "blocks.c").write_text(
            "void *_NSConcreteFinalizingBlock[32];\n"
            "void *_Block_copy(void *block) { return block; }")
        (self.inputs / "main.m").write_text("int main(void) { return !@selector(main); }")
        self.compile("gcc", "-shared", "-fPIC", "blocks.c", "-o", "blocks.so")
        self.compile("gcc", "main.m", "-Wl,--no-as-needed", "./blocks.so", "-o", "program",
                     "-lobjc")
        self.assertEqual(self.agreed("./program")[:2], (0, b""))

    def test_a_run_path_gives_a_program_the_drop_in(self) -> None:
        self.link("-lobjc", f"-Wl,-rpath,{DROP_IN}")
        self.assertEqual(self.outcome(["./program"], {"WAY": "run path"})[:2],
                         (0, b"Thing caught\n"))

    def test_gccs_headers_link_with_the_drop_in_folder(self) -> None:
        self.link(f"-L{DROP_IN}", "-lobjc")
        outcome = self.outcome(["./program"],
                               {"LD_LIBRARY_PATH": str(DROP_IN.parent)})
        self.assertEqual(outcome[:2], (0, b"Thing caught\n"))

    def test_the_gnustep_1_abi_is_refused_by_name(self) -> None:
        (self.inputs / "old.m").write_text(
            "int main(void) { return !@selector(main); }")
        self.compile(os.environ["CLANG"], "-fobjc-runtime=gnustep-1.9",
                     "old.m", "-o", "old", f"-L{DROP_IN}", "-lobjc")
        status, output, _ = self.outcome(
            ["./old"], {"LD_LIBRARY_PATH": str(DROP_IN.parent)})
        self.assertNotEqual(status, 0)
        self.assertRegex(output, rb"old\.m .* gnustep-1\.x .* unsupported")


if __name__ == "__main__":
    unittest.main()
