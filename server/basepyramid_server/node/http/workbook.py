"""Writes a table as an Excel workbook. Its cells have types, so no locale can misread one."""

import io

from basepyramid_protocol.spreadsheets import Sheet

KIND = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def as_xlsx(sheet: Sheet) -> bytes:
    from xlsxwriter import Workbook  # most nodes never need it

    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        page = book.add_worksheet()
        page.set_row(0, None, book.add_format({"bold": True}))
        page.freeze_panes(1, 0)
        for row, cells in enumerate(sheet.rows):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    page.write(row, column, cell)
                elif cell.startswith("<r>"):  # which the library would take for markup of its own
                    page.write_rich_string(row, column, cell[0], cell[1], cell[2:])
                else:
                    page.write_string(row, column, cell)
        page.autofit()
        if sheet.cut:
            page.write_string(len(sheet.rows) + 1, 0, sheet.cut)
    return out.getvalue()
