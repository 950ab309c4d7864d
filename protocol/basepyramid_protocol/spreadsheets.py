"""Writes tables as CSV that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeAlias

import regex

from basepyramid_protocol import events

MAX_ROWS = 5000
Table: TypeAlias = events.Standings | events.Leaderboard | events.Ladder
Cell: TypeAlias = str | float | None

# A spreadsheet would take these for a formula, a number, a date or a truth value.
_NOT_TEXT = regex.compile(
    r"^[\s=+\-@＝＋－＠]|^[\d\p{P}\p{Sc}\s]*\d[\d\p{P}\p{Sc}\s]*(e\d+|[ap]m)?$|^(true|false)$",  # noqa: RUF001
    regex.IGNORECASE,
)


async def whole_csv(page_at: Callable[[int], Awaitable[Table]]) -> bytes:
    """Gives a table from its pages. The byte order mark tells Excel that it is UTF-8."""
    pages = [await page_at(0)]
    while pages[-1].entries and (have := sum(len(page.entries) for page in pages)) < min(
        pages[0].total, MAX_ROWS
    ):
        pages.append(await page_at(have))
    rows = [_heading(pages[0]), *(row for page in pages for row in _rows(page))]
    out = io.StringIO()
    csv.writer(out).writerows([_as_typed(cell) for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _heading(table: Table) -> list[Cell]:
    columns: list[Cell] = ["Place", "Name"]
    if isinstance(table, events.Ladder):
        columns += ["Rating", "Provisional"]
    elif isinstance(table, events.Leaderboard):
        columns += ["Cards left", "Seconds"]
    else:
        rounds = range(1, 1 + max((len(one.rounds) for one in table.entries), default=0))
        columns += [
            "Points",
            *(f"Round {n} {of}" for n in rounds for of in ("points", "left", "seconds")),
        ]
    return [*columns, "Player"]


def _rows(table: Table) -> Iterable[list[Cell]]:
    for entry in table.entries:
        scores: list[Cell]
        if isinstance(entry, events.Rung):
            scores = [entry.rating, "yes" if entry.provisional else "no"]
        elif isinstance(entry, events.Entry):
            scores = [entry.left, entry.ms / 1000]
        else:
            scores = [round(entry.points, 2)]
            for one in entry.rounds:
                scores += [round(one.points, 2), one.left, one.ms / 1000] if one else [None] * 3
        yield [entry.place, entry.name, *scores, entry.player]


def _as_typed(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    # Where lists are split at semicolons, what follows one would be a cell of its own.
    text = regex.sub(r";(?=\s*[=+\-@])", ";'", cell)
    return f"'{text}" if _NOT_TEXT.search(text) else text
