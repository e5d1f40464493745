from datetime import date

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from kgstore.documents.reading import read

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


@pytest.fixture
def deck():
    return pptx.Presentation()


def slide_in(deck, text=None):
    slide = deck.slides.add_slide(deck.slide_layouts[6 if text is None else 1])
    if text is not None:
        slide.placeholders[1].text = text
    return slide


def stored(deck, folder, notes=None):
    deck.save(path := folder / "a.pptx")
    passages = read(path, "utf-8", pytest.fail if notes is None else notes.append)
    return [statement for passage in passages for statement in passage.statements]


def write(frame, *runs):
    for text, look in runs:
        (run := frame.paragraphs[0].add_run()).text = text
        run._r.get_or_add_rPr().attrib.update(look)


def test_struck_and_raised_runs_in_titles_and_tables(deck, tmp_path):
    slide = slide_in(deck, "")
    write(slide.shapes.title.text_frame, ("Old ", {"strike": "dblStrike"}), ("Halls", {}))
    table = slide.shapes.add_table(2, 2, 0, 0, 99, 99).table
    table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 0).text = "Hall", "Area", "East"
    runs = ("30", {"strike": "sngStrike"}), ("45 m", {"strike": "noStrike"})
    write(table.cell(1, 1).text_frame, *runs, ("2", {"baseline": "30000"}))
    found = stored(deck, tmp_path, notes := [])
    assert [s.text for s in found] == ["Hall: East; Area: 45 m²"]
    assert next(read(tmp_path / "a.pptx", "utf-8", notes.append)).title == "Halls"
    assert "left out struck-out text" in notes[0]


def test_hidden_slides_and_shapes(deck, tmp_path):
    first, second = slide_in(deck, "It was ten."), slide_in(deck, "It is nine.")
    first.element.set("show", "false")
    first.notes_slide.notes_text_frame.text = "Skip this."
    (box := second.shapes.add_textbox(0, 0, 9, 9)).text = "It may be eight."
    box.element.find("*/{*}cNvPr").set("hidden", "1")
    found = stored(deck, tmp_path, notes := [])
    assert [(s.page, s.text) for s in found] == [(2, "It is nine.")]
    assert "hidden slides (page 1), hidden text" in notes[0]


def test_alternate_content_in_a_group(deck, tmp_path):
    group = slide_in(deck).shapes.add_group_shape()
    both = etree.SubElement(group.element, f"{MC}AlternateContent")
    for tag, text in ("Choice", "The flow is steady."), ("Fallback", "Get a newer program."):
        (box := group.shapes.add_textbox(0, 0, 9, 9)).text = text
        etree.SubElement(both, MC + tag).append(box.element)
    assert [s.text for s in stored(deck, tmp_path)] == ["The flow is steady."]


def test_charts_as_shown(deck, tmp_path):
    dated, nested = CategoryChartData(), CategoryChartData(number_format='#,##0 "t"')
    dated.categories = [date(2025, 3, 1), date(2025, 4, 1)]
    dated.add_series("Won", (0.25, None))
    dated.add_series("Lost", (0.125, 0.5))
    north = nested.add_category("North")
    north.add_sub_category("Oats"), north.add_sub_category("Rye")
    nested.add_series("Crop", (1200, 80))
    first, _ = (
        slide_in(deck).shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, 0, 0, 9, 9, data).chart
        for data in (dated, nested)
    )
    first.category_axis.tick_labels.number_format = "mmm yy"
    first.value_axis.tick_labels.number_format = "0%"
    assert [s.text for s in stored(deck, tmp_path)] == [
        "Mar 25; Won: 25.0%; Lost: 12.5%",
        "Apr 25; Lost: 50.0%",
        "North Oats; Crop: 1,200 t",
        "North Rye; Crop: 80 t",
    ]


def test_numbered_items_and_links_between_slides(deck, tmp_path):
    slide = slide_in(deck, "Drain it.\nOpen the tap.\nWait.\nFill it.\nClose the tap.")
    paragraphs = slide.placeholders[1].text_frame.paragraphs
    for paragraph, level in zip(paragraphs, (0, 1, 1, 0, 1), strict=True):
        paragraph.level = level
        form = {"type": "alphaLcParenR"} if level else {"type": "romanUcPeriod", "startAt": "3"}
        etree.SubElement(paragraph._p.get_or_add_pPr(), f"{A}buAutoNum", form)
    key = slide.part.relate_to(
        slide_in(deck, "Taps leak.").part, pptx.opc.constants.RELATIONSHIP_TYPE.SLIDE
    )
    paragraphs[1].runs[0]._r.get_or_add_rPr().add_hlinkClick(key)
    found = stored(deck, tmp_path)
    assert [s.marker for s in found] == ["III.", "a)", "b)", "IV.", "a)", ""]
    assert [link.target for link in found[1].links] == [f"#{found[-1].anchors[0]}"]
