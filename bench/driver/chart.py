"""Draws the ratios as an SVG bar chart. It has its own background, to suit light and dark pages."""

import math
from html import escape

from .report import Report, number, times

WIDTH, LEFT, RIGHT, TOP, PITCH, BAR = 880, 330, 160, 84, 21, 14
INK, MUTED, GRID, AHEAD, BEHIND = "#1f2328", "#656d76", "#e4e7eb", "#2563eb", "#9aa4b2"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def draw(report: Report) -> str:
    bars = sorted(((each.ratio, each) for each in report.comparisons
                   if each.ratio and each.counts_toward_mean), key=lambda bar: -bar[0])
    # One outlier must not flatten the rest: a bar past the end of the axis is drawn broken.
    limit = max(2, min(10, math.ceil(bars[0][0])))
    scale = (WIDTH - LEFT - RIGHT) / limit
    bottom = TOP + PITCH * len(bars)
    height = bottom + 56
    title = f"miniobjc against the fastest other runtime: {times(report.mean)} (geometric mean)"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'role="img" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" '
        f'fill="{INK}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#ffffff"/>',
        text(24, 34, title, 'font-size="17" font-weight="600"'),
        text(24, 56, "Times as fast as the best peer in each case. Longer is better; 1× is level.",
             f'fill="{MUTED}"'),
        text(WIDTH - 24, TOP - 6, "ns, ours / peer", f'text-anchor="end" fill="{MUTED}"'),
        text(24, height - 14, report.setting, f'font-size="11" fill="{MUTED}"')]
    for tick in range(limit + 1):
        x = LEFT + tick * scale
        parts.append(f'<path d="M{x:.1f} {TOP - 4}V{bottom}" stroke="{GRID}"/>')
        parts.append(text(x, bottom + 16, f"{tick}×", f'text-anchor="middle" fill="{MUTED}"'))
    labels = []
    for index, (ratio, each) in enumerate(bars):
        y, length = TOP + index * PITCH, min(ratio, limit) * scale
        parts.append(f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="{BAR}" rx="2" '
                     f'fill="{AHEAD if ratio >= 1 else BEHIND}"/>')
        if ratio > limit:
            parts.append(f'<path d="M{LEFT + length - 14:.1f} {y - 1}l-6 {BAR + 2}" '
                         'stroke="#ffffff" stroke-width="4"/>')
        baseline = y + BAR - 3
        labels += [
            text(LEFT - 10, baseline, each.case.label, 'text-anchor="end"'),
            text(LEFT + max(length, scale) + 6, baseline, f"{ratio:.1f}×", 'font-weight="600"'),
            text(WIDTH - 24, baseline, f"{number(each.ours)} / {number(each.best)}",
                 f'text-anchor="end" fill="{MUTED}"')]
    parts.append(f'<path d="M{LEFT + scale:.1f} {TOP - 4}V{bottom}" stroke="{INK}" '
                 'stroke-dasharray="3 3"/>')
    return "\n".join(parts + labels + ["</svg>\n"])
