"""Runs programs under the command, gdb and the memory checkers."""

import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Union

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["MINIOBJC_BUILD"])
PROGRAMS = BUILD / "test/inspect"
COMMAND = BUILD / "bin/miniobjc"
SCRIPT = SOURCE / "tools/miniobjc-gdb.py"
ZONE = os.environ["MINIOBJC_DEFAULT_ZONE"]

Result = subprocess.CompletedProcess[str]
Word = Union[str, Path]

needs_direct_calls = unittest.skipUnless(
    b"objc_alloc" in (PROGRAMS / "boy.o").read_bytes(),
    "this clang sends messages where later ones call objc_alloc and objc_release")


def run(*words: Word, **variables: str) -> Result:
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("OBJC_", "DEBUGINFOD"))}
    return subprocess.run(
        words, cwd=PROGRAMS, env=environment | variables, input="typed",
        capture_output=True, encoding="utf-8", errors="replace", timeout=120)


def scene(options: str, name: str) -> Result:
    return run(COMMAND, *options.split(), "--", "./scenes", name)


def lines_of(result: Result, label: str) -> list[str]:
    return re.findall(f"^  {label} +(.*)", result.stderr, re.MULTILINE)


def census(name: str) -> dict[str, Any]:
    report = json.loads(scene("heap --json", name).stderr)
    return {row["class"]: row for row in report["classes"]}


def figures(row: dict[str, int], unit: str) -> list[int]:
    return [row[f"{kind}_{unit}"] for kind in ("live", "peak", "total")]


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="mini objc "))
        self.addCleanup(shutil.rmtree, self.scratch)


class Command(Case):
    def test_passes_on_arguments_streams_and_status(self) -> None:
        for tool in ("run", "trace", "heap", "zombies"):
            result = run(COMMAND, tool, "--", "sh", "-c",
                         'cat; echo "$1" >&2; exit 7', "sh", "--help; a")
            self.assertEqual((result.returncode, result.stdout), (7, "typed"))
            self.assertTrue(result.stderr.startswith("--help; a\n"))

    def test_replaces_either_runtime_despite_an_rpath(self) -> None:
        for program in ("./inspect.on-libobjc-4", "./inspect.on-libobjc-4.6"):
            self.assertEqual(run(program).returncode, 9)
            self.assertEqual(run(COMMAND, "run", program).returncode, 0)
            result = run(COMMAND, "trace", "--", "sh", "-c", f"{program}; :")
            self.assertIn("alloc NSObject", result.stderr)
            self.assertNotIn("miniobjc:", result.stderr)

    def test_works_from_a_moved_tree(self) -> None:
        for folder in ("bin", "lib"):
            shutil.copytree(BUILD / folder, self.scratch / folder)
        result = run(self.scratch / "bin/miniobjc", "run", "env",
                     "LD_TRACE_LOADED_OBJECTS=1", "./boy")
        self.assertRegex(result.stdout,
                         re.escape(str(self.scratch)) + ".*/libminiobjc.so.1")

    def test_chooses_the_zone_in_any_case(self) -> None:
        result = run(COMMAND, "trace", "--zone=SyStem", "./boy")
        self.assertEqual(lines_of(result, "zone"), ["system", "system"])

    def test_reports_to_a_file_that_it_empties_first(self) -> None:
        file = self.scratch / "report"
        file.write_text("old")
        result = run(COMMAND, "heap", "-o", file, "./boy")
        self.assertEqual(result.stderr, "")
        self.assertTrue(file.read_text().startswith("heap of boy"))

    def test_reports_to_standard_output_for_a_dash(self) -> None:
        result = run(COMMAND, "heap", "-o", "-", "./boy")
        self.assertEqual(result.stderr, "")
        self.assertIn("heap of boy", result.stdout)

    def test_a_heap_report_follows_the_programs_buffered_output(self) -> None:
        result = scene("heap -o -", "correct")
        self.assertTrue(result.stdout.startswith("77\nheap of scenes"))

    def test_reports_after_the_program_closes_standard_error(self) -> None:
        self.assertIn("Boy", scene("heap", "closes_stderr").stderr)

    def test_never_writes_to_a_descriptor_that_was_reused(self) -> None:
        file = self.scratch / "report"
        result = run(COMMAND, "heap", "-o", file, "./scenes",
                     "takes_descriptors")
        self.assertEqual(result.stdout, "")
        self.assertIn("Boy", file.read_text())

    def test_explains_a_missing_report(self) -> None:
        result = scene("heap", "quits")
        self.assertEqual(result.returncode, 3)
        self.assertIn("did not end by calling exit()", result.stderr)
        self.assertIn("true never started the Objective-C runtime",
                      run(COMMAND, "heap", "true").stderr)

    def test_forwards_a_signal_and_dies_by_it(self) -> None:
        with subprocess.Popen(
                [COMMAND, "heap", PROGRAMS / "scenes", "waits"], text=True,
                stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            process.terminate()
            self.assertIn("died by a signal", process.communicate()[1])
        self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_forwards_a_hangup_and_an_inherited_alarm(self) -> None:
        for sent in (signal.SIGHUP, signal.SIGALRM):
            process, terminal = pty.fork()
            if not process:
                signal.signal(sent, signal.SIG_DFL)
                signal.alarm(1 if sent == signal.SIGALRM else 20)
                os.execl(COMMAND, COMMAND, "heap", "sh", "-c",
                         "echo ready; exec sleep 10")
            with open(terminal, "rb", buffering=0) as screen:
                if sent == signal.SIGHUP:
                    screen.readline()
                    screen.close()
                status = os.waitpid(process, 0)[1]
            self.assertEqual(os.waitstatus_to_exitcode(status), -sent)

    def test_names_what_is_wrong(self) -> None:
        for words, status, message in (
                ("", 125, "choose run, trace"),
                ("leaks ./boy", 125, "unknown command leaks"),
                ("heap --frob ./boy", 125, "unknown option --frob"),
                ("heap --messages ./boy", 125, "is an option of trace"),
                ("run --zone fast ./boy", 125, "mimalloc, system"),
                ("trace --class -- ./boy", 125, "--class needs a value"),
                ("layout -- ./boy", 125, "needs the name of a class"),
                ("heap --", 125, "needs a program"),
                ("heap -o none/file ./boy", 125, "cannot write to none/file"),
                ("heap ./none", 127, "cannot run ./none"),
                ("run ./boy.o", 126, "cannot run ./boy.o")):
            result = run(COMMAND, *words.split())
            self.assertEqual(result.returncode, status, words)
            self.assertIn(message, result.stderr)
            self.assertNotIn("never started", result.stderr)

    def test_says_once_that_a_report_cannot_be_written(self) -> None:
        result = run(COMMAND, "trace", "-o", "/dev/full", "./boy")
        self.assertEqual(
            result.stderr,
            "objc: the report cannot be written: No space left on device\n")

    def test_help_has_every_option(self) -> None:
        text = run(COMMAND, "heap", "--help").stdout
        source = (SOURCE / "tools/main.cpp").read_text()
        for option in re.findall(r'\{"(--[a-z-]+)"', source):
            self.assertIn(f" {option} ", text)
        self.assertIn("layout CLASS", text)


class Trace(Case):
    @needs_direct_calls
    def test_shows_each_way_to_an_instance(self) -> None:
        custom = ("objc_alloc -> objc_msgSend -> +[Custom alloc] -> "
                  "objc_msg_lookup_super -> +[NSObject alloc] -> "
                  "_objc_rootAlloc -> objc_msgSend -> "
                  "+[NSObject allocWithZone:] -> _objc_rootAllocWithZone")
        result = scene("trace", "paths")
        self.assertEqual(lines_of(result, "path"), [
            custom, custom, "class_createInstance", "class_createInstance",
            "objc_msgSend -> +[NSObject new] -> objc_alloc_init -> "
            "_objc_rootAllocWithZone",
            "objc_alloc_init -> _objc_rootAllocWithZone",
            "objc_msgSend -> +[NSObject alloc] -> _objc_rootAlloc -> "
            "_objc_rootAllocWithZone",
            "class_createInstanceFromZone"])
        why = lines_of(result, "why")
        self.assertIn("until its +initialize has ended", why[0])
        self.assertIn("slow: +[Custom alloc] overrides", why[1])
        self.assertIn("112 allocated", lines_of(result, "size")[3])
        self.assertEqual(lines_of(result, "zone")[-2:], [ZONE, "arena"])
        self.assertIn("raw: class Boy", lines_of(result, "isa")[-1])

    @needs_direct_calls
    def test_follows_a_class_cluster(self) -> None:
        self.assertEqual(
            lines_of(scene("trace --class Member", "cluster"), "path"),
            ["objc_alloc -> objc_msgSend -> +[Cluster alloc] -> "
             "class_createInstance"])

    def test_filters_by_class(self) -> None:
        result = scene("trace --class Single, --class Gril", "paths")
        self.assertEqual(re.findall(r"(?m)^alloc (\w+)", result.stderr),
                         ["Single", "Single"])
        self.assertEqual(re.findall("no class named (.*)", result.stderr),
                         ["Gril"])

    @needs_direct_calls
    def test_shows_every_message_retain_and_release(self) -> None:
        result = scene("trace --messages --retains", "life")
        events = re.findall(r"(?m)^\w.*",
                            re.sub(r"( to)? 0x\w+", "", result.stderr))
        self.assertEqual(events, [
            "send +[Boy new]", "alloc Boy", "send -[Boy wave]",
            "send -[Boy wave]", "retain Boy: count 1 -> 2",
            "release Boy: count 2 -> 1", "release Boy: count 1 -> 0",
            "free Boy"])

    def test_changes_nothing_for_the_program(self) -> None:
        result = scene("trace --messages --retains", "correct")
        self.assertEqual((result.returncode, result.stdout), (0, "77\n"))


class Heap(Case):
    def test_counts_live_peak_and_total(self) -> None:
        rows = census("census")
        self.assertEqual(list(rows), ["Loose", "Boy", "Custom"])
        self.assertEqual(figures(rows["Boy"], "objects"), [1, 10, 21])
        self.assertEqual(figures(rows["Boy"], "bytes"), [48, 480, 1008])
        self.assertEqual(figures(rows["Custom"], "bytes"), [0, 112, 112])

    def test_adds_up_the_peak_of_several_threads(self) -> None:
        self.assertEqual(figures(census("threads")["Boy"], "objects"),
                         [0, 20, 20])

    def test_folds_stacks(self) -> None:
        everything = scene("heap --stacks", "census").stderr
        self.assertIn(";main;census;+[Boy friend];Boy 960\n", everything)
        live = scene("heap --live-stacks", "census").stderr
        self.assertEqual(re.findall("(?m);main;(.*)", live),
                         ["census;Boy 48", "census;Loose 144"])

    def test_keeps_odd_names_of_disposed_classes_as_text(self) -> None:
        name = 'a "b";\\\n\xe9\ufffd'
        self.assertEqual(census("odd_names")[name]["total_objects"], 2)
        report = json.loads(scene("heap --json --stacks", "odd_names").stderr)
        self.assertEqual(report["stacks"][0]["class"], name)
        self.assertEqual(report["stacks"][0]["frames"][-1], "odd_names")
        self.assertTrue(scene("heap --stacks", "odd_names").stderr.endswith(
            ';odd_names;a "b":\\?\xe9\ufffd 32\n'))

    def test_tells_of_objects_allocated_behind_its_back(self) -> None:
        for tool in ("heap", "heap --json", "heap --stacks", "trace",
                     "zombies"):
            self.assertIn("behind the runtime's back",
                          scene(tool, "behind_the_back").stderr)
        self.assertEqual(
            census("behind_the_back")["Foreign"]["untracked_objects"], 1)

    def test_a_forked_child_reports_only_if_it_allocates(self) -> None:
        reports = map(json.loads,
                      scene("heap --json", "forks").stderr.splitlines())
        self.assertEqual([len(each["classes"]) for each in reports], [2, 1])


class Layout(Case):
    def test_shows_padding_and_a_better_order(self) -> None:
        picture = scene("layout Loose", "empty").stderr
        self.assertIn(" 9  | .......|      7  padding\n", picture)
        self.assertIn("100  bytes (array)\n", picture)
        self.assertIn("141 used, 144 instance size, 144 allocated", picture)
        self.assertIn("would give 127 used, 128 instance size", picture)

    def test_shows_a_class_that_is_disposed_of(self) -> None:
        picture = scene("layout Brief", "odd_names").stderr
        self.assertIn("layout of Brief : Boy : NSObject", picture)
        self.assertIn("age (int, from Boy)", picture)

    def test_fails_for_a_missing_class(self) -> None:
        result = scene("layout Gril", "empty")
        self.assertEqual(result.returncode, 1)
        self.assertIn("scenes has no class named Gril", result.stderr)


class Zombies(Case):
    def test_stops_at_every_use(self) -> None:
        for use, selector in (("message", "wave"), ("release", "release"),
                              ("retain", "retain"), ("dispose", "dealloc"),
                              ("autorelease", "autorelease")):
            result = scene("zombies", f"dead_{use}")
            self.assertEqual(result.returncode, -signal.SIGABRT)
            self.assertIn(f"-[Boy {selector}]: message sent", result.stderr)
            self.assertIn("died in:\n    dead_boy (scenes+0x", result.stderr)
            self.assertIn(f"used in:\n    dead_{use} ", result.stderr)

    def test_stops_at_a_dead_block(self) -> None:
        self.assertIn("-[__NSMallocBlock__ release]",
                      scene("zombies", "dead_block").stderr)

    def test_leaves_a_correct_program_alone(self) -> None:
        for name, output in (("correct", "77\n"), ("paths", "1\n")):
            result = scene("zombies", name)
            self.assertEqual((result.returncode, result.stdout, result.stderr),
                             (0, output, ""))


class Options(Case):
    def test_help_lists_every_variable_that_the_runtime_reads(self) -> None:
        read = {name for folder in ("runtime", "tools/inspect")
                for file in (SOURCE / folder).rglob("*.cpp")
                for name in re.findall(r'Option\("(\w+)"', file.read_text())}
        listed = re.findall(r"(?m)^  (\w+)=",
                            run("./boy", OBJC_HELP="1").stderr)
        self.assertIn("OBJC_ZONE", read)
        self.assertEqual(set(listed), read)

    def test_work_without_the_command_and_in_any_case(self) -> None:
        self.assertIn('"class":"Boy"', run("./boy", OBJC_HEAP="Json").stderr)
        self.assertIn("alloc Boy", run("./boy", OBJC_TRACE="ON").stderr)
        self.assertEqual(run("./boy", OBJC_HEAP="0").stderr, "")

    def test_a_wrong_value_names_the_choices(self) -> None:
        result = run("./boy", OBJC_HEAP="xml")
        self.assertEqual(result.returncode, 1)
        self.assertIn("OBJC_HEAP=xml is not one of: yes, no, json",
                      result.stderr)


def debug(program: str, *commands: str) -> str:
    options = [word for each in commands for word in ("-ex", each)]
    result = run("gdb", "-nx", "-batch", "-x", SCRIPT, *options, "--args",
                 *program.split())
    return result.stdout + result.stderr


class Debugger(Case):
    def test_prints_and_describes_objects(self) -> None:
        output = debug("./scenes debugged", "break stop_here", "run",
                       "objc-describe boy", "print (id)cls", "print (id)64",
                       "objc-describe 64", "print *boy", "up",
                       "objc-describe loose")
        for pattern in (
                r"boy=<Boy: 0x\w+>", r'text=<.*tag 4, @"Tom">', r"cls=Boy,",
                r"meta=Boy \(metaclass\)", r"selector=@selector\(wave\)",
                "none=nil", "class Boy : NSObject", "packed: count 2, ",
                r"\+16 +height = 1.5", r"\+32 +age = 12",
                r"= <class Boy: 0x", "= 0x40\n", "0x40 is not an object",
                r"= <Boy: 0x\w+> \{name = .*, height = 1.5, .* age = 12\}",
                " on = bytes 02", " off = bytes 02"):
            self.assertRegex(output, pattern)

    def test_backtraces_pass_through_a_send(self) -> None:
        output = debug("./boy", "break main", "run", "break objc_msgSend",
                       "break miniobjc_resolveSend", "continue", "backtrace",
                       "continue", "backtrace")
        self.assertRegex(output, r"#0 .* objc_msgSend .*\n(#.*\n)*#\d .* main")
        self.assertRegex(output, r"#0 .*resolveSend.*\n(#.*\n)*#\d .* main")

    def test_single_steps_get_through_a_retain(self) -> None:
        # Each step aborts a restartable sequence.
        steps = ["stepi", "info symbol $pc"] * 2000
        output = debug("./scenes debugged", "break stop_here", "run",
                       "break *objc_retain", "call (void)objc_retain(boy)",
                       "delete", *steps)
        self.assertRegex(output, r"(?m)^objc_retain \+ \d+ in section")
        self.assertRegex(output, r"(?m)^stop_here \+ \d+ in section")

    @needs_direct_calls
    def test_the_trace_agrees_with_breakpoints(self) -> None:
        names = ("objc_alloc", "objc_msgSend", "_objc_rootAlloc",
                 "_objc_rootAllocWithZone")
        output = debug("./boy", "break main", "run",
                       *(f'dprintf {name},"hit {name}\\n"' for name in names),
                       "continue")
        paths = lines_of(run(COMMAND, "trace", "./boy"), "path")
        self.assertEqual(
            re.findall(r"(?m)^hit (\w+)", output),
            [step for path in paths for step in path.split(" -> ")
             if not step.startswith("+")])


def memcheck(name: str) -> Result:
    return run("valgrind", "-q", "--leak-check=full", "--error-exitcode=9",
               "./scenes", name)


class Checkers(Case):
    def test_asan_reports_a_use_after_free(self) -> None:
        for name in ("dead_message", "dead_release", "dead_block"):
            result = run("./scenes-asan", name)
            self.assertIn("heap-use-after-free", result.stderr)
            self.assertIn(f"in {name} ", result.stderr)

    def test_valgrind_reports_a_use_after_free(self) -> None:
        for name in ("dead_message", "dead_ivar"):
            self.assertRegex(memcheck(name).stderr,
                             r"(?s)Invalid read.*block of size 48 free'd")

    def test_both_report_a_leak(self) -> None:
        self.assertIn("Direct leak", run("./scenes-asan", "leaks").stderr)
        self.assertIn("definitely lost", memcheck("leaks").stderr)

    def test_the_runtimes_records_hide_no_leak(self) -> None:
        self.assertIn("leaked in 8 allocation",
                      run("./scenes-asan", "leaks_known_objects").stderr)
        report = memcheck("leaks_known_objects").stderr
        blocks = re.findall(r"(\d+) blocks are definitely lost", report)
        self.assertEqual(sum(map(int, blocks)), 8)

    def test_neither_reports_a_correct_program(self) -> None:
        for name in ("empty", "correct"):
            for result in (run("./scenes-asan", name), memcheck(name)):
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_both_run_under_the_command(self) -> None:
        for words in (["./scenes-asan"], ["valgrind", "-q", "./scenes"]):
            result = run(COMMAND, "run", *words, "empty")
            self.assertEqual((result.returncode, result.stderr), (0, ""))


def timeless(text: str) -> str:
    """Blanks out what differs from run to run, or from build to build."""
    text = re.sub(r"0x[0-9a-f]{12,16}(?= packed)", lambda isa: isa[0][:4],
                  text)
    text = re.sub(r"0x[0-9a-f]{9,}|process \d+|owner \d+|shared", "_", text)
    return text.replace("mimalloc", ZONE)


class Walkthrough(Case):
    page = (SOURCE / "docs/alloc-walkthrough.md").read_text()

    def test_shows_the_program(self) -> None:
        self.assertIn((SOURCE / "test/inspect/boy.m").read_text(), self.page)

    @needs_direct_calls
    def test_shows_real_output(self) -> None:
        sessions = re.findall(r"(?ms)^\$ miniobjc (.*?)\n(.*?)^```", self.page)
        self.assertEqual(len(sessions), 4)
        for words, shown in sessions:
            result = run(COMMAND, *shlex.split(words))
            self.assertEqual(timeless(result.stderr), timeless(shown))

    def test_shows_what_gdb_prints(self) -> None:
        shown = re.findall(r"(?ms)^\(gdb\) objc-describe first\n(.*?)^```",
                           self.page)[0]
        output = debug("./boy", "break boy.m:17", "run", "objc-describe first")
        self.assertIn(timeless(shown), timeless(output))


if __name__ == "__main__":
    unittest.main()
