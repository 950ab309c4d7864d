import csv
import io

import pytest

from basepyramid_protocol import events
from basepyramid_protocol.spreadsheets import read_sheet

CONVERTED = [
    *("May 5", "Mar-1", "1e-5", "1E+5", "5 May 2020", "SEPT2", "Jan. 3rd", "1. Okt", "5 de mayo"),
    *("5 мая", "3月4日", "12:30 pm", "9 a", "2020-01-02T03:04Z", "50%", "R$5", "(12)", "１２"),
    *("TRUE", "Wahr", "#N/A", "#DIV/0!", "=1+1", "＝1", "'quoted"),
    *("1234567890123456", "12345678901234e5"),  # players' ids
]
KEPT = ["May", "Mark 5", "Jane 2", "Guest 1234", "4 Aces", "R2D2", "Truest", "#1 fan", "李"]
KEPT += ["12a45e7890123456", "1234567dec123456"]


@pytest.mark.parametrize("name", CONVERTED + KEPT)
async def test_name_is_guarded_only_if_a_spreadsheet_would_convert_it(name):
    async def page(offset):
        return events.Ladder(1, 0, [events.Rung(1, "abc", name, 1500, False)], None, None)

    [row] = csv.DictReader(io.StringIO((await read_sheet(page)).as_csv().decode("utf-8-sig")))
    assert row["Name"] == (f"'{name}" if name in CONVERTED else name)
