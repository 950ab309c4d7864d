"""Panels of bars, as SVG."""

import statistics
from collections.abc import Mapping, Sequence
from html import escape

LABELS, PANEL, BAR, ROW, TOP = 170, 180, 120, 28, 34
INK, OURS, THEIRS = "#1f2328", "#1a7f5a", "#a9b2bc"


def bars(names: Sequence[str], panels: Mapping[str, Sequence[Sequence[float]]], ours: str) -> str:
    """Each panel has some runs for each name. A bar is their median, and a line their range."""
    width, height = LABELS + PANEL * len(panels), TOP + ROW * len(names) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="13" fill="{INK}">',
        f"<title>{escape(', '.join(panels))}: less is better</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    parts += (_text(8, TOP + ROW * row + 15, name) for row, name in enumerate(names))
    for column, (title, runs) in enumerate(panels.items()):
        left, medians = LABELS + PANEL * column, list(map(statistics.median, runs))
        scale = BAR / max(medians)
        parts.append(f'<g font-weight="bold">{_text(left, 20, title)}</g>')
        for row, (name, median) in enumerate(zip(names, medians, strict=True)):
            top, colour = TOP + ROW * row, OURS if name.startswith(ours) else THEIRS
            low, high = (left + min(pick(runs[row]) * scale, BAR + 14) for pick in (min, max))
            parts += [
                f'<rect x="{left}" y="{top}" width="{median * scale:.1f}" height="20" '
                f'fill="{colour}"/>',
                f'<path d="M{low:.1f} {top + 10}H{high:.1f}" stroke="{INK}"/>',
                _text(round(high) + 5, top + 15, f"{median:.{int(median < 50)}f}"),
            ]
    return "\n".join([*parts, "</svg>", ""])


def _text(x: int, y: int, words: str) -> str:
    return f'<text x="{x}" y="{y}">{escape(words)}</text>'
