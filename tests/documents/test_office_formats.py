import zipfile

import docx
import pptx

from kgstore.documents.reading import read


def placed(path, notes=None):
    passages = read(path, "utf-8", (notes if notes is not None else []).append)
    return [(p.title, p.heading, s.page, s.text) for p in passages for s in p.statements]


def fill(table, rows):
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def test_word(tmp_path):
    document = docx.Document()
    document.core_properties.title = "Pumps"
    document.sections[0].header.paragraphs[0].text = "Confidential"
    for line in "Contents", "Care\t1", "Sizes\t2":
        document.add_paragraph(line)
    document.add_heading("Care", 1)
    document.add_paragraph("Check these:")
    document.add_paragraph("the seal", "List Bullet")
    document.add_paragraph().add_run("Sizes").bold = True
    fill(document.add_table(2, 2), [["Model", "Flow"], ["P1", "40 l/s"]])
    document.add_paragraph("1.\tEach week:")
    document.add_paragraph("a.\toil it.")
    document.add_paragraph().add_run("pump --max-size  3").font.name = "Consolas"
    document.save(path := tmp_path / "a.docx")
    assert placed(path) == [
        ("Pumps", "Care", None, "Check these:"),
        ("Pumps", "Care", None, "Check these: the seal"),
        ("Pumps", "Care > Sizes", None, "Model: P1; Flow: 40 l/s"),
        ("Pumps", "Care > Sizes", None, "1. Each week:"),
        ("Pumps", "Care > Sizes", None, "Each week: a. oil it."),
        ("Pumps", "Care > Sizes", None, "pump --max-size  3"),
    ]


def test_slides(tmp_path):
    deck = pptx.Presentation()
    first, _, third = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 6, 6))
    first.shapes.title.text = "Pumps"
    first.placeholders[1].text = "Check these:\nthe seal"
    first.notes_slide.notes_text_frame.text = "Seals wear out."
    fill(third.shapes.add_table(2, 2, 0, 0, 99, 99).table, [["Model", "Flow"], ["P1", "40"]])
    deck.save(path := tmp_path / "a.pptx")
    assert placed(path, notes := []) == [
        ("Pumps", "Pumps", 1, "Check these:"),
        ("Pumps", "Pumps", 1, "Check these: the seal"),
        ("Pumps", "Pumps", 1, "Seals wear out."),
        ("Pumps", "", 3, "Model: P1; Flow: 40"),
    ]
    assert "no text on page 2" in notes[0]


def test_epub_follows_its_spine(tmp_path):
    items = "".join(
        f'<item id="{n}" href="{n}%20.xhtml" media-type="application/xhtml+xml"/>' for n in "ab"
    )
    spine = '<spine><itemref idref="b"/><itemref idref="a"/></spine>'
    with zipfile.ZipFile(path := tmp_path / "a.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="x/p.opf"/></c>')
        book.writestr("x/p.opf", f"<package><title>Pumps</title>{items}{spine}</package>")
        book.writestr("x/a .xhtml", "<html><body><p>Oil it.</p></body></html>")
        book.writestr("x/b .xhtml", "<html><head><title/></head><h1>Care</h1><p>Café&nbsp;first.")
    assert placed(path) == [
        ("Pumps", "Care", None, "Café first."),
        ("Pumps", "Care", None, "Oil it."),
    ]
