"""Runs the cases.

Every case gets a process to itself, so that none inherits a heap or a class table from another.
The contestants take turns at each case and the whole list is gone through several times, so a slow
spell of the machine falls on all alike. The figure is the median of all samples.
"""

import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field

from .contestants import Case, Contestant, Side

# Seconds for one process. Some peers are quadratic in some cases, and are not waited for.
TIME_LIMITS = {Side.MINIOBJC: 30, Side.PEER: 4}


@dataclass(frozen=True)
class Effort:
    rounds: int
    sample_seconds: float
    # A contestant that has spent this long on a case sits out its remaining rounds.
    budget_seconds: float


FULL = Effort(rounds=9, sample_seconds=0.008, budget_seconds=0.7)
QUICK = Effort(rounds=3, sample_seconds=0.004, budget_seconds=0.2)


@dataclass
class Measurement:
    samples: list[float] = field(default_factory=list)
    seconds: float = 0
    failure: str = ""

    @property
    def figure(self) -> float | None:
        return None if self.failure else statistics.median(self.samples)


@dataclass
class Row:
    case: Case
    measurements: dict[str, Measurement]

    def figure(self, contestant: str) -> float | None:
        measurement = self.measurements.get(contestant)
        return measurement.figure if measurement else None


def sample(contestant: Contestant, case: Case, effort: Effort, into: Measurement) -> None:
    command = [str(contestant.program), "--benchmark_format=json",
               f"--benchmark_filter=^{case.name}/(iterations|real_time)",
               f"--benchmark_min_time={effort.sample_seconds}"]
    limit = TIME_LIMITS[contestant.side]
    start = time.monotonic()
    try:
        done = subprocess.run(command, env=contestant.environment, capture_output=True,
                              text=True, errors="replace", timeout=limit)
    except subprocess.TimeoutExpired:
        into.failure = f"took more than {limit} s"
        return
    into.seconds += time.monotonic() - start
    if done.returncode != 0:
        last_words = done.stderr.strip().rpartition("\n")[2]
        into.failure = f"ended with status {done.returncode} {last_words}".strip()
        return
    key = "bytes" if case.memory else "real_time"
    runs = json.loads(done.stdout)["benchmarks"]
    into.samples += [run[key] for run in runs if run["run_type"] == "iteration"]


def measure(cases: list[Case], contestants: list[Contestant], effort: Effort) -> list[Row]:
    rows = [Row(case, {each.name: Measurement() for each in contestants if case.name in each.cases})
            for case in cases]
    for round_number in range(effort.rounds if rows else 0):
        print(f"Measuring, round {round_number + 1} of {effort.rounds}", file=sys.stderr)
        first = round_number % len(contestants)
        for row in rows:
            for contestant in contestants[first:] + contestants[:first]:
                so_far = row.measurements.get(contestant.name)
                if so_far and not so_far.failure and so_far.seconds < effort.budget_seconds:
                    sample(contestant, row.case, effort, so_far)
    return rows
