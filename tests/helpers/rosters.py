"""What several files of tests share: rosters."""

import csv
import io

import openpyxl

AWKWARD = ["<b>Bows</b>", "=1+1", "a.b[0]", "NA", "Żołnierze", "None", "1984", "007", "#1 Company", 'The "Reds", 2nd']

HEAD = ["name", "count", "constitution"]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def xlsx(rows, formulas=False, cells=None, **more_sheets):
    book = openpyxl.Workbook()
    for sheet, lines in [(book.active, rows), *((book.create_sheet(name), each) for name, each in more_sheets.items())]:
        for line in lines:
            sheet.append(line)
        for cell in (cell for line in sheet for cell in line if cell.data_type == "f" and not formulas):
            cell.data_type = "s"
    for place, value in (cells or {}).items():
        book.active[place] = value
    book.save(saved := io.BytesIO())
    return saved.getvalue()
