"""What a PDF shows by its layout alone: tables, forms, strokes, and the direction of writing."""

import random

import pytest
from reportlab.pdfgen.canvas import Canvas

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.documents import cleaning
from kgstore.documents.blocks import FIELD, Source
from kgstore.documents.pdf import ocr
from kgstore.documents.pdf.reading import read_pdf
from kgstore.values.documents import Link

BOLD = "Helvetica-Bold"


class Sheet(Canvas):
    """A page of 600 by 800 points, with text of 10."""

    def __init__(self, path):
        super().__init__(str(path), (600, 800))
        self.path = path

    def put(self, x, y, text, font="Helvetica", align="left", size=10):
        self.setFont(font, size)
        draw = {"left": self.drawString, "right": self.drawRightString}
        draw.get(align, self.drawCentredString)(x, y, text)

    def row(self, y, xs, cells, font="Helvetica", align="left"):
        for n, (x, cell) in enumerate(zip(xs, cells.split("|"), strict=True)):
            self.put(x, y, cell, font, align if n else "left")

    def blocks(self):
        self.save()
        return blocks(self.path)


@pytest.fixture
def sheet(tmp_path):
    return Sheet(tmp_path / "a.pdf")


def blocks(path):
    return read_pdf(Source(TextFile(path), pytest.fail, lambda: None))


def texts(found):
    return [cleaning.clean(block.text)[0] for block in found if block.kind != FIELD]


def rows(found):
    return [dict(zip(b.row.columns, b.row.cells, strict=True)) for b in found if b.row]


def by_hand(path, content, page="", font=""):
    """A PDF with what ReportLab does not write. PDFium builds its missing index."""
    path.write_text(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        f"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R{page}"
        f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>> >> >> >>\n"
        "endobj\n"
        f"4 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj\n"
        "trailer <</Root 1 0 R>>\n"
    )
    return blocks(path)


def shown(x, y, text):
    return f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET "


@pytest.mark.parametrize("ruled", [True, False])
def test_a_second_header_starts_a_second_table(sheet, ruled):
    lines = ["Boat|Berth|Owner", "Tern|North|Ada", "Skua|South|Bo"]
    lines += ["Van|Bay|Driver", "Transit|East|Cy", "Vivaro|West|Di"]
    for n, cells in enumerate(lines):
        sheet.row(604 - 16 * n, (55, 155, 255), cells, "Helvetica" if n % 3 else BOLD)
    if ruled:
        sheet.grid([50, 150, 250, 350], [616 - 16 * n for n in range(7)])
    found = sheet.blocks()
    assert rows(found)[1:3] == [
        {"Boat": "Skua", "Berth": "South", "Owner": "Bo"},
        {"Van": "Transit", "Bay": "East", "Driver": "Cy"},
    ]
    assert [block.row.first for block in found if block.row] == [True, False, True, False]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("left", [1, 3])
def test_a_table_runs_over_pages(sheet, header, left):
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Pine"][: 6 + left]
    for page, start in enumerate((0, 3, 6)):
        if header or not page:
            sheet.row(500, (55, 155, 255), "Tree|Soil|Light", BOLD)
        for n, name in enumerate(names[start : start + 3]):
            sheet.row(485 - 15 * n, (55, 155, 255), f"{name}|Clay|Shade")
        sheet.put(300, 30, f"Page {page + 1}")
        sheet.showPage()
    found = [block for block in sheet.blocks() if block.row]
    assert rows(found) == [{"Tree": name, "Soil": "Clay", "Light": "Shade"} for name in names]
    assert [(b.place, b.row.first) for b in found] == [
        (1 + n // 3, not n) for n in range(len(names))
    ]


def test_another_table_on_the_next_page_keeps_its_header(sheet):
    for lines in (
        ["Tree|Soil|Light", "Ash|Clay|Sun", "Elm|Loam|Sun"],
        ["Bird|Nest|Food", "Wren|Wall|Grubs", "Rook|Elm|Seed"],
    ):
        for n, cells in enumerate(lines):
            sheet.row(500 - 15 * n, (55, 155, 255), cells, "Helvetica" if n else BOLD)
        sheet.showPage()
    assert rows(sheet.blocks())[2] == {"Bird": "Wren", "Nest": "Wall", "Food": "Grubs"}


@pytest.mark.parametrize("ruled", [True, False])
def test_accounts(sheet, ruled):
    sheet.put(50, 740, "The results of the mill were as follows (in thousands):")
    xs = (50, 330, 400, 470, 540)
    for x, name in ((350, "Quarter ended"), (490, "Year ended")):
        sheet.put(x, 715, name, BOLD, "centre")
        if ruled:
            sheet.line(x - 62, 712, x + 55, 712)
    sheet.row(700, xs, "|2025|2024|2025|2024", BOLD, "right")
    sheet.put(50, 685, "Sales:")
    for x in xs[1:]:
        sheet.put(x - 45, 673, "$")
    sheet.row(673, (60, *xs[1:]), "Flour|1,200|1,100|4,800|4,400", align="right")
    sheet.put(60, 661, "Bran and other products of")
    sheet.row(649, (66, *xs[1:]), "the mill|(30)|—|(120)|15", align="right")
    sheet.row(637, xs, "Tax|7||28|26", align="right")
    sheet.put(300, 600, "12")
    found = sheet.blocks()
    data = [block.row for block in found if block.row]
    assert data[0].columns == (
        "",
        *(f"{span} ended > {year}" for span in ("Quarter", "Year") for year in (2025, 2024)),
    )
    assert [(row.section, *row.cells) for row in data] == [
        ("Sales", "Flour", "$1,200", "$1,100", "$4,800", "$4,400"),
        ("Sales", "Bran and other products of the mill", "(30)", "—", "(120)", "15"),
        ("", "Tax", "7", "", "28", "26"),
    ]
    assert {row.unit for row in data} == {"in thousands"}


def test_accounts_drawn_column_by_column_beside_prose(sheet):
    sheet.put(50, 715, "Table 2. Yields")
    columns = ["Field|Top|Low", "2024|1.5|2.5", "2025|3.5|4.5"]
    for x, cells in zip((50, 150, 220), columns, strict=True):
        for n, cell in enumerate(cells.split("|")):
            sheet.put(x, 700 - 12 * n, cell)
    prose = ["The wet spring held back the sowing of", "both fields, and the harvest came in"]
    for n, line in enumerate([*prose, "three weeks later than it had before."]):
        sheet.put(320, 700 - 12 * n, line)
    found = texts(sheet.blocks())
    assert "Table 2. Yields: Field: Low; 2024: 2.5; 2025: 4.5" in found
    assert f"{' '.join(prose)} three weeks later than it had before." in found


def test_a_label_that_recurs_has_the_row_it_hangs_from(sheet):
    lines = ["|2025|2024", "North|40|30", "Share|4%|3%", "South|60|70", "Share|6%|7%"]
    for n, cells in enumerate(lines):
        sheet.row(700 - 12 * n, (60 if "%" in cells else 50, 300, 400), cells, align="right")
    assert rows(sheet.blocks())[3] == {"": "South > Share", "2025": "6%", "2024": "7%"}


def test_a_form(sheet):
    form = sheet.acroForm
    for x, label, value in ((50, "First name", "Wenna"), (250, "Surname", "Halcrow")):
        sheet.put(x, 722, label)
        form.textfield(name=f"f{x}", value=value, x=x, y=700, width=150, height=18)
    sheet.put(50, 664, "Phone:")
    form.textfield(name="phone", x=100, y=660, width=100, height=18)
    sheet.put(250, 664, "Town:")
    towns = [("Lerwick", "lwk"), ("Wick", "wck")]
    form.choice(name="town", value="lwk", options=towns, x=300, y=660, width=100, height=18)
    for y, label, checked in ((620, "Needs power", True), (590, "Needs water", False)):
        form.checkbox(name=label, checked=checked, x=50, y=y, size=12)
        sheet.put(68, y + 2, label)
    sheet.put(50, 544, "The stall is let for")
    form.textfield(name="weeks", value="six", x=130, y=540, width=40, height=16)
    sheet.put(175, 544, "weeks.")
    form.textfield(name="n", value="A7", tooltip="Pitch", x=400, y=300, width=60, height=18)
    form.textfield(name="code", value="hidden", annotationFlags="hidden", x=50, y=200)
    assert sorted(texts(sheet.blocks())) == [
        "First name: Wenna",
        "Phone:",
        "Pitch: A7",
        "Surname: Halcrow",
        "The stall is let for six weeks.",
        "Town: Lerwick",
        "☐ Needs water",
        "☒ Needs power",
    ]


def test_text_beyond_a_turned_page_is_left_out(tmp_path):
    content = shown(120, 500, "The left page is shown.") + shown(400, 500, "The right is cut.")
    found = by_hand(
        tmp_path / "a.pdf",
        content + shown(120, -20, "So is this."),
        "/Rotate 90/CropBox[100 -50 300 800]",
    )
    assert texts(found) == ["The left page is shown."]


def test_a_table_turned_the_other_way_outweighs_the_prose(sheet):
    sheet.put(50, 750, "Rain fell early.")
    sheet.rotate(-90)
    for n, cells in enumerate(["Month|Rain|Sun", "May|41.5|190", "June|38.0|205"]):
        sheet.row(300 - 14 * n, (-600, -500, -400), cells)
    assert sorted(texts(sheet.blocks())) == [
        "Month: June; Rain: 38.0; Sun: 205",
        "Month: May; Rain: 41.5; Sun: 190",
        "Rain fell early.",
    ]


def test_strokes_through_text(tmp_path):
    content = (
        shown(50, 700, "The fee is 4055 pounds.") + "96.2 702.6 11 0.6 re f "  # a tracked change
        + shown(50, 650, "Dogs are not welcome.")
        + shown(50, 600, "Cats must be kept in.") + "50 598.5 m 140 598.5 l S "  # underlined
        + shown(250, 550, "Birds sing.") + "50 553 m 550 553 l S"  # a chart's line
    )  # fmt: skip
    stroke = "/Annots[<</Subtype/StrikeOut/Rect[93 648 108 659]>>]"
    assert texts(by_hand(tmp_path / "a.pdf", content, stroke)) == [
        "The fee is 55 pounds.",
        "Dogs are welcome.",
        "Cats must be kept in.",
        "Birds sing.",
    ]


def hebrew(path, placed):
    """Each text is given from its left end, as it is drawn."""
    names = "".join(f"/uni{0x5D0 + n:04X}" for n in range(27))
    widths = " ".join("300" if code == ord("~") else "500" for code in range(32, 161))
    font = f"/Encoding<</Differences[128{names}]>>/FirstChar 32/LastChar 160/Widths[{widths}]"
    codes = {0x5D0 + n: f"\\{128 + n:o}" for n in range(27)}
    content = "".join(shown(x, y, text.translate(codes)) for x, y, text in placed)
    return by_hand(path, content, font=font)


def test_right_to_left_lines_wrap_and_hold_latin_words(tmp_path):
    first = "של הספרייה"[::-1] + " Red Hat " + "המחשב החדש מריץ"[::-1]
    second = ".1962 " + "מאז שנת"[::-1]
    found = hebrew(
        tmp_path / "a.pdf",
        [(500 - 5 * len(first), 700, first), (500 - 5 * len(second), 688, second)],
    )
    assert texts(found) == ["המחשב החדש מריץ Red Hat של הספרייה מאז שנת 1962."]


def test_a_right_to_left_table_starts_on_the_right(tmp_path):
    lines = [("עיר", "בתים", "גנים"), ("חיפה", "120", "14"), ("אילת", "35", "6")]
    placed = [
        (500 - 100 * column - 5 * len(cell), 700 - 14 * n, cell if cell.isdigit() else cell[::-1])
        for n, cells in enumerate(lines)
        for column, cell in enumerate(cells)
    ]
    assert texts(hebrew(tmp_path / "a.pdf", placed))[0] == "עיר: חיפה; בתים: 120; גנים: 14"


def test_a_right_to_left_name_in_an_english_line(tmp_path):
    line = "The sign reads " + "בית ספר"[::-1] + " in blue paint."
    found = hebrew(tmp_path / "a.pdf", [(50, 700, line)])
    assert texts(found) == ["The sign reads בית ספר in blue paint."]


def test_properties_numbers_and_links(sheet):
    sheet.setAuthor("Ada Marlow")
    sheet.setDateFormatter(lambda *_: "D:20240305101500+01'00'")
    sheet.put(50, 700, "1. Drain the pump.")
    sheet.put(50, 680, "2. See Storage or the guide.")
    sheet.linkAbsolute("", "storage", (81, 677, 119, 690))
    sheet.linkURL("guide.pdf", (147, 677, 176, 690))
    sheet.linkURL("https://example.com", (50, 697, 140, 710))
    sheet.showPage()
    sheet.put(50, 700, "Oil is sold separately.")
    sheet.bookmarkHorizontalAbsolute("storage", 515)
    sheet.put(50, 500, "Storage", BOLD, size=14)
    found = sheet.blocks()
    assert [(b.term, b.text, b.original) for b in found[:3]] == [
        ("author", "Ada Marlow", "properties"),
        ("created", "2024-03-05", "properties"),
        ("modified", "2024-03-05", "properties"),
    ]
    assert [block.marker for block in found if block.marker] == ["1.", "2."]
    assert [link for block in found for link in block.links] == [
        Link("Storage", "#page=2&top=515"),
        Link("guide.", "guide.pdf"),
    ]
    assert {(b.text, b.anchors) for b in found if b.anchors} == {("Storage", ("page=2&top=515",))}


WORDS = "$|(|)|%|—|*|12|1,200|(3.5)|2024|Total|Sales:|of the|(in millions)|....|•|1.|Table 1.|_"


@pytest.mark.parametrize("seed", range(25))
def test_random_pages_are_read(sheet, seed, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    chance = random.Random(seed)
    xs = sorted(chance.sample(range(0, 620, 10), chance.randint(2, 7)))
    for _ in range(2):
        for y in range(700, 500, -chance.choice([5, 12, 20])):
            font = chance.choice(["Helvetica", "Helvetica", BOLD, "Courier"])
            for x in chance.sample(xs, chance.randint(0, len(xs))) if seed % 2 else xs:
                size = chance.choice([10] * 12 + [0.1, 6, 40])
                word = chance.choice(WORDS.split("|"))
                sheet.put(x, y, word, font, chance.choice(["left", "right"]), size)
            if chance.random() < 0.3:
                sheet.line(chance.choice(xs), y + 3, chance.choice(xs), y + chance.choice([3, -90]))
            if chance.random() < 0.05:
                value = chance.choice(["", "7"])
                sheet.acroForm.textfield(value=value, x=chance.choice(xs), y=y, height=12)
            sheet.rotate(90 * (chance.random() < 0.01))
        if chance.random() < 0.3:
            sheet.grid(xs, list(range(710, 500, -24)))
        sheet.showPage()
    sheet.save()
    try:
        found = read_pdf(Source(TextFile(sheet.path), lambda _: None, lambda: None))
    except InputError as error:
        assert "gave no text" in str(error)
    else:
        assert all(block.lines for block in found)


def test_names_over_two_rounds_of_columns_with_a_scale_below(sheet):
    xs = (50, 190, 240, 290, 340, 420, 470, 520, 570)
    for x, name in ((250, "QUARTER"), (480, "YEAR")):
        sheet.put(x, 736, name, BOLD, "centre")
        sheet.put(x + 52, 724, "% Change", BOLD, "centre")
    sheet.row(712, xs, "|2025|2024|Real|Total" + "|2025|2024|Real|Total", BOLD, "right")
    sheet.put(365, 700, "(in millions)", align="centre")
    sheet.row(688, xs, "North|110|100|7.0|10.0|420|400|2.0|5.0", align="right")
    sheet.row(676, xs, "South|220|200|6.0|10.0|840|800|3.0|5.0", align="right")
    row = next(block.row for block in sheet.blocks() if block.row)
    names = ("2025", "2024", "% Change > Real", "% Change > Total")
    assert row.columns[1:] == tuple(f"{a} > {b}" for a in ("QUARTER", "YEAR") for b in names)
    assert row.unit == "in millions"


def test_a_total_with_another_name_stays_in_its_section(sheet):
    sheet.row(712, (50, 300, 400), "|2025|2024", BOLD, "right")
    for y, name in ((700, "Flour"), (650, "Bran")):
        sheet.put(50, y, name)
        sheet.row(y - 12, (60, 300, 400), "Home|10|20", align="right")
        sheet.row(y - 24, (60, 300, 400), "Abroad|30|40", align="right")
        sheet.row(y - 36, (50, 300, 400), "Worldwide|40|60", align="right")
    assert [b.row.section for b in sheet.blocks() if b.row] == ["Flour"] * 3 + ["Bran"] * 3
