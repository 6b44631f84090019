#!/usr/bin/env python3
"""Runs the benchmark cases on miniobjc and on other runtimes, and prints the ratios.

The tables are also written to BUILD/bench/results.md, and every sample to results.json. The exit
status is 1 if a case could not run on miniobjc; a missed target does not change it.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from driver import chart
from driver.contestants import (APPLE, GCC_ABI, OURS, Build, Case, Contestant, SetupError, Side,
                                find_gcc_peer, find_peer)
from driver.measure import FULL, QUICK, measure
from driver.report import Report


def pattern(source: str) -> re.Pattern[str]:
    try:
        return re.compile(source, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{source!r} is no regular expression: {error}") from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True,
                        help="a build directory configured with -DMINIOBJC_BENCHMARKS=ON")
    parser.add_argument("--peer", type=Path, action="append", default=[], metavar="PREFIX",
                        help="where libobjc2 or ObjFW is installed; GCC's libobjc is found unaided")
    parser.add_argument("--foundation", type=Path, metavar="PREFIX",
                        help="also time workloads on this GNUstep Base, built on the libobjc2 peer")
    parser.add_argument("--filter", type=pattern, default="", metavar="REGEX",
                        help="only the cases whose names match, such as '^(alloc|weak)/'")
    parser.add_argument("--quick", action="store_true",
                        help="fewer and shorter samples, and no runs at ten times the size")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the ratios")
    return parser.parse_args()


def prepare(arguments: argparse.Namespace,
            problems: list[str]) -> tuple[Build, list[Contestant], list[Contestant]]:
    """Builds the contestants for the cases, ours first, and those for the Foundation workloads."""
    peers = {peer.kind: peer for peer in map(find_peer, arguments.peer)}
    if len(peers) < len(arguments.peer):
        raise SetupError("two --peer options name the same kind of runtime")
    if arguments.foundation and "libobjc2" not in peers:
        raise SetupError("--foundation needs a --peer for the libobjc2 that it was built on")
    if arguments.chart and not arguments.chart.parent.is_dir():
        raise SetupError(f"there is no directory {arguments.chart.parent} for the chart")
    if gcc := find_gcc_peer():
        peers[gcc.kind] = gcc
    else:
        print("GCC's libobjc is not installed (Debian: gobjc), so it is left out", file=sys.stderr)

    print("Building", file=sys.stderr)
    build = Build(arguments.build)
    contestants = [build.ours("gnustep", OURS)]
    for abi, name in (("apple", APPLE), ("gcc", GCC_ABI)):
        try:
            if abi in build.settings["abis"].split(";"):
                contestants.append(build.ours(abi, name))
        except SetupError as error:
            problems.append(str(error))
    for peer in peers.values():
        contestants += build.peer(peer)
    foundation = []
    if arguments.foundation:
        foundation = build.peer(peers["libobjc2"], arguments.foundation.resolve())
    return build, starting(contestants, problems), starting(foundation, problems)


def starting(contestants: list[Contestant], problems: list[str]) -> list[Contestant]:
    """The contestants that start. All are compared with the first, so that one has to."""
    for contestant in contestants:
        try:
            contestant.inspect()
        except SetupError as error:
            if contestant is contestants[0]:
                raise
            problems.append(str(error))
    return [contestant for contestant in contestants if contestant.cases]


def chosen_cases(arguments: argparse.Namespace, contestants: list[Contestant]) -> list[Case]:
    cases = contestants[0].cases.values() if contestants else ()
    return [case for case in cases
            if arguments.filter.search(case.name) and not (arguments.quick and case.tenfold)]


def run(arguments: argparse.Namespace) -> list[str]:
    """Returns what went wrong without stopping the run."""
    problems: list[str] = []
    build, contestants, foundation = prepare(arguments, problems)
    cases, workloads = chosen_cases(arguments, contestants), chosen_cases(arguments, foundation)
    if not cases and not workloads:
        names = ", ".join(contestants[0].cases)
        raise SetupError(f"no case matches {arguments.filter.pattern!r}; there are {names}")

    effort = QUICK if arguments.quick else FULL
    peers = [each.name for each in contestants if each.side is Side.PEER]
    report = Report(measure(cases, contestants, effort), measure(workloads, foundation, effort),
                    peers, contestants[0].compiler)
    print(report.markdown())
    (build.bench / "results.md").write_text(report.markdown(), encoding="utf-8")
    (build.bench / "results.json").write_text(json.dumps(report.as_json(), indent=1) + "\n")
    print(f"Wrote results.md and results.json in {build.bench}", file=sys.stderr)
    if arguments.chart and report.mean:
        arguments.chart.write_text(chart.draw(report), encoding="utf-8")
    elif arguments.chart:
        problems.append("no chart: no case with a target ran on both miniobjc and a peer")

    ours = {each.name for each in contestants + foundation if each.side is Side.MINIOBJC}
    return problems + [f"{row.case.name} failed ({name}): {each.failure}" for row in report.all_rows
                       for name, each in row.measurements.items() if each.failure and name in ours]


def main() -> int:
    try:
        problems = run(parse_arguments())
    except (SetupError, OSError) as error:
        problems = [str(error)]
    for problem in problems:
        print(f"compare.py: {problem}", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
