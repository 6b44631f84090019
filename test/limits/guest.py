"""The runtime in surroundings that it does not control: guest.py LIBRARY PROGRAM"""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

LIBRARY, PROGRAM = sys.argv[1:3]
MOMENTS = ["constructor", *["thread exit"] * 4, "atexit", "destructor"]


def run(*command: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


class Guest(unittest.TestCase):
    def assert_worked(self, result: subprocess.CompletedProcess[str], moments: list[str]) -> None:
        lines = [line for line in result.stdout.splitlines() if not line.startswith("secure")]
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual(lines, [f"{moment}: 0 alive" for moment in moments])

    def test_it_works_in_constructors_and_in_every_kind_of_destructor(self) -> None:
        self.assert_worked(run(PROGRAM), MOMENTS)

    def test_it_runs_out_of_a_small_address_space_and_recovers(self) -> None:
        result = run("sh", "-c", 'ulimit -v 200000 && exec "$0" exhaust', PROGRAM)
        self.assert_worked(result, [*MOMENTS[:-2], "after running out", *MOMENTS[-2:]])

    def test_a_privileged_program_ignores_the_options(self) -> None:
        options = {"OBJC_ZONE": "nonsense", "OBJC_HELP": "yes", "OBJC_TRACE": "all"}
        self.assertIn("OBJC_ZONE=nonsense", run(PROGRAM, **options).stderr)
        # Setting the group is as privileged as setting the user, and keeps our access to files.
        groups = set(os.getgroups() if os.getuid() else [65534]) - {os.getgid()}
        if not groups:
            self.skipTest("this user has no second group")
        with tempfile.TemporaryDirectory(dir=Path(PROGRAM).parent) as folder:
            copy = shutil.copy(PROGRAM, folder)
            os.chown(copy, -1, groups.pop())
            os.chmod(copy, 0o2750)
            if "secure: 1" not in run(copy).stdout:
                self.skipTest("the set-group-ID bit has no effect here")
            self.assert_worked(run(copy, **options), MOMENTS)

    def test_ctypes_can_load_it_for_a_thread_that_is_already_running(self) -> None:
        loaded = threading.Event()
        counts: list[object] = []

        def call(name: str, *arguments: object) -> ctypes.c_void_p:
            function = getattr(runtime, name)
            function.restype = ctypes.c_void_p
            return ctypes.c_void_p(function(*arguments))

        def work() -> None:
            loaded.wait()
            pool = call("objc_autoreleasePoolPush")
            call("objc_retainAutorelease", instance)
            counts.append(call("objc_msgSend", instance, selector).value)
            call("objc_autoreleasePoolPop", pool)
            counts.append(call("objc_msgSend", instance, selector).value)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        runtime = ctypes.CDLL(LIBRARY)
        instance = call("objc_opt_new", call("objc_getClass", b"NSObject"))
        selector = call("sel_registerName", b"retainCount")
        loaded.set()
        thread.join()
        self.assertEqual(counts, [2, 1])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
