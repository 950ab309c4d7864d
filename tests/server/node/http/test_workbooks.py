import io

import openpyxl
import pytest

from basepyramid_protocol.spreadsheets import MAX_ROWS, Sheet
from basepyramid_server.features.daily.store import table_of
from basepyramid_server.node.http.workbook import as_xlsx
from tests.support.web import get

NAMES = ["=1+1", "{=1+1}", "May 5", "007", "TRUE", "http://a.example", "<r><t>x</r>", "李;é"]


def rows_of(body):
    return list(openpyxl.load_workbook(io.BytesIO(body)).active.iter_rows())


def test_names_are_text_and_times_are_numbers():
    rows = rows_of(as_xlsx(Sheet([[name, 9.068, None] for name in NAMES], len(NAMES))))
    found = [[(cell.value, cell.data_type) for cell in row] for row in rows]
    assert found == [[(name, "s"), (9.068, "n")] for name in NAMES]


@pytest.mark.fixed_day
@pytest.mark.parametrize("total", [MAX_ROWS, MAX_ROWS + 1])
async def test_file_says_when_it_is_cut(node, store, total):
    store.zadd(table_of("2030-01-16", "day"), {f"{n:016x}": n + 1 for n in range(total)})
    text, book = [await get(node, f"/api/leaderboard.{ending}") for ending in ("csv", "xlsx")]
    notice = "Cut at 5000 rows: the table has 5001." if total > MAX_ROWS else None
    assert len(text.body.splitlines()) == 1 + MAX_ROWS
    assert text.headers["X-Truncated"] == notice
    assert ("-first-5000-rows.csv" in text.headers["Content-Disposition"]) == bool(notice)
    assert rows_of(book.body)[-1][0].value == (notice or MAX_ROWS)
