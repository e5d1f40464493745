from datetime import date

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from kgstore.documents.reading import read

ROWS = ["Part: Bolt; Town: Ely; Price: 1,5", "Part: Nut; Town: Rye; Price: 2,25"]


def texts(path, notes=None):
    passages = read(path, "utf-8", pytest.fail if notes is None else notes.append)
    return [statement.text for passage in passages for statement in passage.statements]


def saved(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := folder / "a.xlsx")
    return book, path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Part,Town,Price\nBolt,Ely,"1,5"\nNut, Rye, "2,25"'),
        ("a.CSV", "\ufeffPart;Town;Price\r\nBolt;Ely;1,5\r\n;;\r\n\r\nNut;Rye;2,25\r\n"),
        ("a.csv", "sep=|\nPart|Town|Price\nBolt|Ely|1,5\nNut|Rye|2,25"),
        ("a.csv", "Prices, net\n\n;Part;Town;Price;\n;Bolt;Ely;1,5;\n;Nut;Rye;2,25;"),
        ("a.tsv", "Part\tTown\tPrice\nBolt\tEly\t1,5\nPart\tTown\tPrice\nNut\tRye\t2,25"),
    ],
)
def test_however_it_was_saved(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode())
    assert texts(path) == ROWS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Tags\nAda,a;b;c\nBo,d;e;f", ["Name: Ada; Tags: a;b;c", "Name: Bo; Tags: d;e;f"]),
        ('Name\tSays\nAda\t"Hi" to all', ['Name: Ada; Says: "Hi" to all']),
        ("Who,,Cost\nName,Town,Net\nBo,Ely,2", ["Who Name: Bo; Town: Ely; Cost Net: 2"]),
        ("Name\nAda\nBo", ["Name: Ada", "Name: Bo"]),
        ("Ada,36\nBo,41", ["Ada: 36", "Bo: 41"]),
        ("By:,Ada\nA,B,C\nx,1,2", ["By: Ada", "A: x; B: 1; C: 2"]),
        ("A,B\nx,1\n\nC,D\ny,2\n\nAll is net.", ["A: x; B: 1", "C: y; D: 2", "All is net."]),
    ],
)
def test_shapes_of_csv(tmp_path, content, expected):
    (path := tmp_path / "a.csv").write_text(content)
    assert texts(path) == expected


def test_rows_keep_their_lines_and_bad_ones_are_named(tmp_path):
    content = 'Stock\nPart,Note\nBolt,"two\nlines"\n"Nut" M4,x\nPin,thin, long\nCap,red\nRod,old'
    (path := tmp_path / "a.csv").write_text(content)
    (passage,) = read(path, "utf-8", (notes := []).append)
    assert [s.line for s in passage.statements] == [3, 6, 7, 8]
    assert (passage.title, passage.statements[0].row.caption) == ("Stock", "Stock")
    assert "left out line 5" in notes[0] and "a.csv:6: the row has more cells" in notes[1]


def test_cells_as_shown_and_merged(tmp_path):
    book, path = saved(
        tmp_path,
        Sales=[
            ["Shop sales"],
            ["(in thousands)"],
            ["Shop", "Opened", "2025"],
            [None, None, "Net", "Share"],
            ["Ely", date(2020, 3, 1), -1274, 0.342],
            [None, date(2021, 4, 1), 80, 0.1],
        ],
        Notes=[["All shops are leased."]],
    )
    sheet = book["Sales"]
    for area in "A1:D1", "A3:A4", "B3:B4", "C3:D3", "A5:A6":
        sheet.merge_cells(area)
    for row in sheet["B5:D6"]:
        for cell, code in zip(row, ("mmm yyyy", "#,##0;(#,##0)", "0.0%"), strict=True):
            cell.number_format = code
    book.save(path)
    sales, notes = read(path, "utf-8", pytest.fail)
    assert (sales.heading, notes.heading) == ("Sales > Shop sales", "Notes")
    assert [s.text for s in sales.statements][1:] == [
        "Shop: Ely; Opened: Mar 2020; 2025 Net: (1,274); 2025 Share: 34.2%; Figures: in thousands",
        "Shop: Ely; Opened: Apr 2021; 2025 Net: 80; 2025 Share: 10.0%; Figures: in thousands",
    ]


def test_several_tables_on_a_sheet(tmp_path):
    beside = [["Van", "Miles", None, "Driver", "Age"], ["Blue", 8, None, "Ada", 36], ["Red", 9]]
    below = [[], ["Depots"], ["Town", "Keeper"], ["Ely", "Bo"], [], ["Rye", "Cy"]]
    _, path = saved(tmp_path, Fleet=beside + below)
    assert texts(path) == [
        "Van: Blue; Miles: 8",
        "Van: Red; Miles: 9",
        "Driver: Ada; Age: 36",
        "Depots",
        "Depots: Town: Ely; Keeper: Bo",
        "Depots: Town: Rye; Keeper: Cy",
    ]
    assert next(read(path, "utf-8", pytest.fail)).title == ""


def test_what_excel_does_not_show_is_left_out_and_named(tmp_path):
    mended = CellRichText(TextBlock(InlineFont(strike=True), "Ely "), "Rye")
    rows = [["Part", "Cost", "Town", "Price"], ["Bolt", 1, mended, 5], ["Nut", 2, "Ely", 6]]
    book, path = saved(tmp_path, Now=[*rows, ["Pin", 3, "Ely", "=1+1"]], Old=[["It was ten."]])
    book["Old"].sheet_state = "hidden"
    sheet = book["Now"]
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
    sheet["C4"].font = Font(strike=True)
    book.save(path)
    assert texts(path, notes := []) == ["Part: Bolt; Town: Rye; Price: 5", "Part: Pin"]
    for named in "from D4", "hidden columns", "hidden rows", "struck-out", "hidden sheet 'Old'":
        assert named in notes[0]


def test_a_far_cell_costs_nothing(tmp_path):
    book, path = saved(tmp_path, Far=[["Part", "Price"], ["Bolt", 5]])
    book["Far"]["XFD1048576"] = "The end."
    book.save(path)
    assert texts(path) == ["Part: Bolt; Price: 5", "The end."]
