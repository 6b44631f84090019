"""Turns measurements into ratios, as Markdown and as JSON."""

import os
import platform
import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from .contestants import APPLE, GCC_ABI, OURS, PEER_NAMES, SWAPPED, Case
from .measure import Row

MEAN_TARGET = 2.5
# A case, the baseline that it is held against, and how many times as fast it means to be.
BASELINES = [("alloc/48", "baseline/calloc", 3.0), ("send/one", "baseline/call", 1 / 1.1)]


def divide(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator and denominator else None


def geometric_mean(ratios: Iterable[float | None]) -> float | None:
    known = [ratio for ratio in ratios if ratio]
    return statistics.geometric_mean(known) if known else None


@dataclass(frozen=True)
class Comparison:
    """A case on miniobjc against the best peer. A ratio above 1 is in miniobjc's favour."""

    case: Case
    ours: float | None
    best: float | None
    best_peer: str
    ratio: float | None
    swapped_ratio: float | None
    # GCC's runtime has no ARC, and so is no choice for many programs.
    ratio_without_gcc: float | None

    @property
    def target(self) -> float | None:
        return self.case.target if self.case.target and not self.case.tenfold else None

    @property
    def counts_toward_mean(self) -> bool:
        return bool(self.target and self.ratio) and not self.case.memory


def compare(row: Row, ours: str, peers: Sequence[str]) -> Comparison:
    figures = [(figure, peer) for peer in peers if (figure := row.figure(peer))]
    best, best_peer = min(figures) if figures else (None, "")
    best_with_arc = min((figure for figure, peer in figures
                         if not peer.startswith(PEER_NAMES["gcc"])), default=None)
    return Comparison(row.case, row.figure(ours), best, best_peer,
                      divide(best, row.figure(ours)), divide(best, row.figure(SWAPPED)),
                      divide(best_with_arc, row.figure(ours)))


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{number(ratio)}×"


def verdict(ratio: float | None, target: float | None) -> list[str]:
    if target is None:
        return ["", ""]
    return [f"{target:.2g}×", "" if ratio is None else "met" if ratio >= target else "short"]


def section(title: str, header: list[str], lines: list[list[str]]) -> str:
    """A Markdown table that also reads well as plain text. Empty columns are left out."""
    columns = [column for column in zip(header, *lines) if any(column[1:])]
    if not columns:
        return ""
    padded = []
    for column in columns:
        width = max(3, *map(len, column))
        numeric = all(cell[0].isdigit() or cell == "failed" for cell in column[1:] if cell)
        cells = [cell.rjust(width) if numeric else cell.ljust(width) for cell in column]
        padded.append([cells[0], "-" * (width - 1) + (":" if numeric else "-"), *cells[1:]])
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in zip(*padded))


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else platform.machine()}, {cores} cores"


class Report:
    def __init__(self, rows: list[Row], foundation_rows: list[Row], peers: list[str],
                 compiler: str) -> None:
        self.rows = {row.case.name: row for row in rows}
        self.foundation_rows = foundation_rows
        self.all_rows = rows + foundation_rows
        self.setting = f"{describe_machine()}; {compiler}, -O2"
        self.comparisons = [compare(row, OURS, peers) for row in rows
                            if not row.case.name.startswith("baseline/")]
        self.foundation = [compare(row, SWAPPED, ["libobjc2"]) for row in foundation_rows]
        counted = [each for each in self.comparisons if each.counts_toward_mean]
        self.mean = geometric_mean(each.ratio for each in counted)
        self.swapped_mean = geometric_mean(each.swapped_ratio for each in counted)
        self.mean_without_gcc = geometric_mean(each.ratio_without_gcc for each in counted)

    def markdown(self) -> str:
        headline = [each for each in self.comparisons if each.target]
        further = [each for each in self.comparisons if not each.target]
        mean = ["geometric mean of the times", "", "", "", times(self.mean),
                *verdict(self.mean, MEAN_TARGET), times(self.swapped_mean),
                times(self.mean_without_gcc)]
        parts = [
            f"# Benchmarks\n\n{self.setting}.\n"
            "Figures are nanoseconds per operation, or bytes. A ratio is the best peer's figure\n"
            'over ours; "swapped" is that ratio for the libobjc2 binary running on miniobjc, and\n'
            '"without GCC" is the ratio against the peers that support ARC.\n',
            self._against_peers("Cases with a target", headline, [mean] if self.mean else []),
            self._against_peers("Further cases", further, []),
            self._baselines(), self._foundation(), self._scaling(), self._abis(), self._figures(),
            section("Failures", ["case", "on", "why"], [
                [row.case.name, name, each.failure] for row in self.all_rows
                for name, each in row.measurements.items() if each.failure])]
        return "\n".join(part for part in parts if part)

    def as_json(self) -> dict[str, object]:
        return {
            "setting": self.setting,
            "geometric_mean": self.mean,
            "swapped_geometric_mean": self.swapped_mean,
            "geometric_mean_without_gcc": self.mean_without_gcc,
            "comparisons": [asdict(each) for each in self.comparisons + self.foundation],
            "measurements": {
                row.case.name: {name: {"figure": each.figure, **asdict(each)}
                                for name, each in row.measurements.items()}
                for row in self.all_rows}}

    @staticmethod
    def _against_peers(title: str, comparisons: list[Comparison], last: list[list[str]]) -> str:
        header = ["case", OURS, "best peer", "which", "ratio", "target", "result", SWAPPED,
                  "without GCC"]
        return section(title, header, [
            [each.case.label, number(each.ours) or "failed", number(each.best), each.best_peer,
             times(each.ratio), *verdict(each.ratio, each.target), times(each.swapped_ratio),
             times(each.ratio_without_gcc)]
            for each in comparisons] + last)

    def _baselines(self) -> str:
        lines = []
        for name, baseline_name, target in BASELINES:
            if (row := self.rows.get(name)) and (baseline := self.rows.get(baseline_name)):
                ratio = divide(baseline.figure(OURS), row.figure(OURS))
                lines.append([row.case.label, number(row.figure(OURS)), baseline.case.label,
                              number(baseline.figure(OURS)), times(ratio), *verdict(ratio, target)])
        header = ["case", OURS, "baseline", "its time", "ratio", "target", "result"]
        return section("Against plain C", header, lines)

    def _foundation(self) -> str:
        header = ["workload, per record", OURS, "libobjc2", "ratio", "target", "result",
                  "libobjc2 + mimalloc"]
        return section("GNUstep Base, with only the runtime swapped", header, [
            [each.case.label, number(each.ours) or "failed", number(each.best), times(each.ratio),
             *verdict(each.ratio, each.target), number(row.figure("libobjc2 + mimalloc"))]
            for each, row in zip(self.foundation, self.foundation_rows)])

    def _scaling(self) -> str:
        by_size = {(each.case.title, each.case.size): each for each in self.comparisons}
        pairs = [(small, large) for large in self.comparisons if large.case.tenfold
                 if (small := by_size.get((large.case.title, large.case.size // 10)))]
        header = ["case", OURS, "at ten times", "growth", "best peer's growth"]
        return section("At ten times the size", header, [
            [small.case.label, number(small.ours), number(large.ours),
             times(divide(large.ours, small.ours)), times(divide(large.best, small.best))]
            for small, large in pairs])

    def _abis(self) -> str:
        names, ratios = (APPLE, GCC_ABI), []
        for each in self.comparisons:
            row = self.rows[each.case.name]
            ratios.append([divide(each.ours, row.figure(name)) for name in names])
        lines = [[each.case.label, *map(times, line)]
                 for each, line in zip(self.comparisons, ratios) if any(line)]
        if lines:
            lines.append(["geometric mean", *(times(geometric_mean(c)) for c in zip(*ratios))])
        return section("Speed under other ABIs, relative to gnustep-2.2", ["case", *names], lines)

    def _figures(self) -> str:
        names = list(dict.fromkeys(name for row in self.all_rows for name in row.measurements))
        return section("Every figure", ["case", *names], [
            [row.case.name, *(number(row.figure(name)) or "failed" if name in row.measurements
                              else "" for name in names)]
            for row in self.all_rows])
