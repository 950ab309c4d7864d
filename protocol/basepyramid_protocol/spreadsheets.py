"""Turns a table's pages into rows, and writes those as CSV in which every name stays text."""

import csv
import io
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

import regex

from basepyramid_protocol import codes, events

MAX_ROWS = 5000
Table: TypeAlias = events.Standings | events.Leaderboard | events.Ladder
Cell: TypeAlias = str | float | None

# The words of a date, a time or an amount, in the commonest languages of spreadsheets. A month
# counts from its first three letters on. Guarding a name needlessly costs only an apostrophe.
_MONTHS = (
    "january february march april may june july august september october november december "
    "januar jänner februar märz mrz mai juni juli oktober dezember "
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre "
    "janvier février mars avril juin juillet août septembre octobre novembre décembre "
    "gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre "
    "fevereiro março maio junho julho setembro outubro novembro dezembro "
    "januari februari maart mrt mei maj augustus "
    "января январь февраля февраль марта апреля апрель мая май июня июнь июля июль августа "
    "сентября сентябрь октября октябрь ноября ноябрь декабря декабрь"
)
_UNITS = "e a p am pm t z st nd rd th de r kr zł г 年 月 日 時 时 分 秒 년 월 일"  # noqa: RUF001
_DATE_WORDS = {month[:n] for month in _MONTHS.split() for n in range(3, 11)} | set(_UNITS.split())
_DATE_WORDS.add("janeiro")  # only whole, as it begins with a name
_TRUTHS = "true false wahr falsch vrai faux verdadero verdadeiro vero falso waar onwaar истина ложь"
_FORMULA = regex.compile(r"^[\s=+\-@']|^#[\p{L}/\d_]+[!?]$|^#n/a$")


class Sheet(NamedTuple):
    rows: list[list[Cell]]  # with the heading first
    total: int  # of entries in the table, of which it has MAX_ROWS at most

    @property
    def cut(self) -> str | None:
        """Says so, if the sheet lacks some of the table."""
        is_cut = self.total > MAX_ROWS
        return f"Cut at {MAX_ROWS} rows: the table has {self.total}." if is_cut else None

    def as_csv(self) -> bytes:
        """The byte order mark tells Excel that it is UTF-8."""
        out = io.StringIO()
        csv.writer(out).writerows([_as_typed(cell) for cell in row] for row in self.rows)
        return out.getvalue().encode("utf-8-sig")


async def read_sheet(page_at: Callable[[int], Awaitable[Table]]) -> Sheet:
    """Reads a table, given a function from an offset to the page that begins there."""
    pages = [await page_at(0)]
    while pages[-1].entries and (have := sum(len(page.entries) for page in pages)) < min(
        pages[0].total, MAX_ROWS
    ):
        pages.append(await page_at(have))
    rows = [_heading(pages[0]), *(row for page in pages for row in _rows(page))]
    return Sheet(rows, pages[0].total)


def file_name(table: Table, club: str | None = None) -> str:
    """Names a file for its table's day or week and club, safely for any system, with no ending."""
    if not isinstance(table, events.Leaderboard):
        return "ladder" if isinstance(table, events.Ladder) else "standings"
    of_club = regex.findall(r"[\p{L}\p{M}\p{N}]+", (club or "")[:40])
    return "-".join(["week" if _is_week(table) else "daily", table.day, *of_club])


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
    return [*columns, "Player", "Cards"] if _is_week(table) else [*columns, "Player"]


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
        row: list[Cell] = [entry.place, entry.name, *scores, entry.player]
        yield [*row, entry.cards] if isinstance(entry, events.Entry) and _is_week(table) else row


def _is_week(table: Table) -> bool:
    return isinstance(table, events.Leaderboard) and table.period == "week"


def _as_typed(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    # Where lists are split at semicolons, what follows one would be a cell of its own.
    text = regex.sub(r";(?=\s*[=+\-@])", ";'", cell)
    return f"'{text}" if _would_be_converted(text) else text


def _would_be_converted(text: str) -> bool:
    """Says whether a spreadsheet might read a formula, error, truth value, number or date."""
    if codes.is_id(text):  # programs match these, and only a plain number needs its guard
        return regex.fullmatch(r"\d+(e\d+)?", text) is not None
    plain = normalize("NFKC", text).casefold()
    if _FORMULA.search(plain) or plain in _TRUTHS.split():
        return True
    words = regex.findall(r"\p{L}+", plain)
    return regex.search(r"\d", plain) is not None and _DATE_WORDS.issuperset(words)
