import io
import zipfile
from pathlib import Path

import docx
import pytest

from kgstore.documents.reading import read
from kgstore.values.documents import Field, Link

CASES = Path(__file__).with_name("cases")
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
SPACES = f"""xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xmlns:r="{OFFICE}/relationships" xmlns:m="{OFFICE}/math" xmlns:w14="urn:w14" xmlns:a="urn:a"
    xmlns:mc="urn:mc" xmlns:c="urn:c" xmlns:v="urn:v" """


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*runs, form=""):
    inside = "".join(part if part.startswith("<") else run(part) for part in runs)
    return f"<w:p><w:pPr>{form}</w:pPr>{inside}</w:p>"


def val(**settings):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in settings.items())


def style(key, inside):
    return f'<w:style w:styleId="{key}">{val(name=key)}{inside}</w:style>'


def field(code, result=None, data=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    shown = "" if result is None else mark("separate", "") + run(result)
    return (
        f"{mark('begin', data)}<w:r><w:instrText>{code}</w:instrText></w:r>{shown}{mark('end', '')}"
    )


def table(*rows):
    def cell(text, form=""):
        return f"<w:tc><w:tcPr>{form}</w:tcPr>{text if text[:1] == '<' else para(text)}</w:tc>"

    cells = ("".join(cell(*c) if isinstance(c, tuple) else cell(c) for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


@pytest.fixture
def word(tmp_path):
    """Reads a body. Each further part is named by its kind, which is also its id."""

    def passages(*body, notes=None, **parts):
        link = f'<Relationship Id="{{0}}" Type="{OFFICE}/relationships/{{0}}" Target="{{1}}"/>'
        links = [link.format("hyperlink", "..\\terms.docx")]
        with zipfile.ZipFile(path := tmp_path / "a.docx", "w") as archive:
            archive.writestr("_rels/.rels", f"<r>{link.format('officeDocument', '/w/d2.xml')}</r>")
            for kind, part in {"d2": f"<w:body>{''.join(body)}</w:body>", **parts}.items():
                xml = f"{kind}.xml", f"<w:root {SPACES}>{part}</w:root>"
                name, content = part if isinstance(part, tuple) else xml
                archive.writestr(f"w/{name}", content)
                links.append(link.format(kind, name))
            archive.writestr("w/_rels/d2.xml.rels", f"<r>{''.join(links)}</r>")
        return list(read(path, "utf-8", ([] if notes is None else notes).append))

    return passages


def statements(passages):
    return [statement for passage in passages for statement in passage.statements]


def texts(passages):
    return [statement.text for statement in statements(passages)]


def test_numbers_by_style_format_and_restart(word):
    def level(n, form, text, **more):
        return f'<w:lvl w:ilvl="{n}">{val(start=1, numFmt=form, lvlText=text, **more)}</w:lvl>'

    def listed(key, depth):
        return f"<w:numPr>{val(ilvl=depth, numId=key)}</w:numPr>"

    numbering = f"""<w:abstractNum w:abstractNumId="7">{level(0, "upperRoman", "Article %1")}
        {level(1, "decimalZero", "%1.%2", pStyle="Clause", isLgl=1)}
        {level(2, "lowerLetter", "(%3)")}{level(3, "bullet", "o")}</w:abstractNum>
        <w:num w:numId="1">{val(abstractNumId=7)}</w:num>
        <w:num w:numId="2">{val(abstractNumId=7)}
        <w:lvlOverride w:ilvl="2">{val(startOverride=27)}</w:lvlOverride></w:num>"""
    styles = style("Head", f"<w:pPr>{listed(1, 0)}{val(outlineLvl=0)}</w:pPr>")
    styles += style("Clause", f"<w:pPr><w:numPr>{val(numId=1)}</w:numPr></w:pPr>")
    head, clause = val(pStyle="Head"), val(pStyle="Clause")
    found = word(
        para("Rent", form=head),
        para("Rent is due.", form=clause),
        para("It is paid monthly.", form=listed(1, 2)),
        para("A note interrupts.", form=clause + listed(0, 0)),
        para(f"<w:del>{run('Gone.')}</w:del>", form=listed(1, 2) + "<w:rPr><w:del/></w:rPr>"),
        para("It is paid in full.", form=listed(1, 2)),
        para("Cash will do.", form=listed(1, 3)),
        para("Repairs", form=head),
        para("The owner repairs.", form=clause),
        para("He paints.", form=listed(1, 2)),
        para("He sweeps.", form=listed(2, 2)),
        para("He locks up.", form=listed(2, 2)),
        numbering=numbering,
        styles=styles,
    )
    assert [p.heading for p in found] == ["Article I Rent", "Article II Repairs"]
    markers = ["1.01", "(a)", "", "(b)", "", "2.01", "(a)", "(aa)", "(bb)"]
    assert [s.marker for s in statements(found)] == markers


def test_the_right_box_is_ticked(word):
    assert texts(read(CASES / "word-checkboxes.docx", "utf-8", pytest.fail))[1:] == [
        "The gas supply is ☐ open ☒ isolated.",
        "Access is by ☒ scaffold ☐ ladder.",
    ]
    box = "<w:ffData><w:checkBox>{}</w:checkBox></w:ffData>".format
    menu = f"<w:ddList>{val(result=1)}{val(listEntry='day')}{val(listEntry='night')}</w:ddList>"
    prompt = (
        f"<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent>"
    )
    found = word(
        para(
            field("FORMCHECKBOX", data=box(val(default=1, checked=0))),
            " hot ",
            field("FORMCHECKBOX", data=box(val(default=0) + "<w:checked/>")),
            " cold ",
            '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
            " wet work by ",
            field("FORMDROPDOWN", data=f"<w:ffData>{menu}</w:ffData>"),
            f"<w:sdt>{prompt}</w:sdt>",
        )
    )
    assert texts(found) == ["☐ hot ☒ cold ☒ wet work by night"]


def test_fields_ruby_breaks_and_equations(word):
    inner = field("IF ", "Dr").replace(
        "</w:instrText></w:r>", f"</w:instrText></w:r>{field('X', 'f')}"
    )
    ruby = f"<w:rt>{run('もり')}</w:rt><w:rubyBase>{run('森')}</w:rubyBase>"
    ruby = f"<w:r><w:ruby>{ruby}</w:ruby></w:r>"
    math = "<m:oMath><m:r><m:t>x=2</m:t></m:r>{}</m:oMath>".format
    found = word(
        para("Write to ", inner, " ", ruby, " or ", field(r"EQ \o\ad(\s\up 9(た),田)"), "."),
        table([para("Due ", f'<w:fldSimple w:instr="DATE">{run("today")}</w:fldSimple>', ".")]),
        para('<w:r><w:t>Go left</w:t><w:br w:type="column"/><w:t>Then rest.</w:t></w:r>'),
        para("Take 10", run("-", up := val(vertAlign="superscript")), run("3", up), " of it."),
        para("Let ", math(""), " and not ", math("<m:f><m:t>1</m:t><m:t>2</m:t></m:f>"), "here."),
        notes=(notes := []),
    )
    assert " / ".join(texts(found)) == (
        "Write to Dr 森 or 田. / Due today. / Go left / Then rest. / Take 10⁻³ of it. / "
        "Let x=2 and not … here."
    )
    assert notes[0].endswith("left out equations.")


def test_hidden_and_struck_text_by_style(word):
    styles = style("Secret", "<w:rPr><w:vanish/></w:rPr>") + style("Aside", val(basedOn="Secret"))
    found = word(
        para("Do not quote this.", run("But quote this.", val(vanish=0)), form=val(pStyle="Aside")),
        para("It costs", run(" nine ", val(rStyle="Old")), run("ten.", val(strike="false"))),
        para("It is ", f"<w:moveFrom>{run('red')}</w:moveFrom><w:ins>{run('blue')}</w:ins>", "."),
        styles=styles + style("Old", "<w:rPr><w:strike/></w:rPr>"),
        notes=(notes := []),
    )
    assert texts(found) == ["But quote this.", "It costs ten.", "It is blue."]
    assert notes[0].endswith("left out hidden text, struck-out text.")


def test_drawings_are_read_once_and_in_place(word):
    def drawing(kind, inside):
        return f'<w:drawing><a:graphicData uri="x/{kind}">{inside}</a:graphicData></w:drawing>'

    def points(tag, code, *values):
        found = "".join(f'<c:pt idx="{n}"><c:v>{v}</c:v></c:pt>' for n, v in enumerate(values))
        return f"<c:{tag}><c:numLit><c:formatCode>{code}</c:formatCode>{found}</c:numLit></c:{tag}>"

    box = f"<w:txbxContent>{para('Mind the step.')}</w:txbxContent>"
    both = f"""<mc:AlternateContent><mc:Choice>{drawing("wordprocessingShape", box)}</mc:Choice>
        <mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent>"""
    series = "<c:tx><c:v>Cost</c:v></c:tx>" + points("xVal", "0", 2024) + points("yVal", "$0.00", 3)
    found = word(
        para("First.", f"<w:r>{both}</w:r>"),
        para(f"<w:r>{drawing('diagram', '''<c:relIds r:dm='diagramData'/>''')}</w:r>"),
        para(f"<w:r>{drawing('chart', '''<c:chart r:id='chart'/>''')}</w:r>"),
        para("Last."),
        diagramData="<c:pt><c:t><a:p><a:r><a:t>Pl</a:t></a:r><a:r><a:t>an</a:t></a:r></a:p></c:t></c:pt>",
        chart=f"<c:plotArea><c:scatterChart><c:ser>{series}</c:ser></c:scatterChart></c:plotArea>",
    )
    assert texts(found) == ["First.", "Mind the step.", "Plan", "2024; Cost: $3.00", "Last."]


def test_embedded_files(word):
    (inner := docx.Document()).add_paragraph("The café is dry.")
    inner.save(saved := io.BytesIO())
    page = """MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b
Content-Type: text/html; charset=cp1252\nContent-Transfer-Encoding: quoted-printable\n
<p>The caf=E9 is dry.</p>\n--b--"""
    body = para("Before."), '<w:altChunk r:id="aFChunk"/>', para("After.")
    for chunk in ("c.mht", page), ("c.docx", saved.getvalue()), ("c.txt", "The café is dry."):
        assert texts(word(*body, aFChunk=chunk)) == ["Before.", "The café is dry.", "After."]
    assert len(texts(word(*body, aFChunk=("c.rtf", "{\\rtf1}"), notes=(notes := [])))) == 2
    assert "c.rtf is of an unknown type" in notes[0]


def test_tables(word):
    def bold(text):
        return para(run(text, val(rStyle="Strong")))

    def rows(*given):
        return texts(word(table(*given), styles=style("Strong", "<w:rPr><w:b/></w:rPr>")))

    assert rows(
        [(bold("Hut"), val(vMerge="restart")), (bold("Beds"), val(gridSpan=2))],
        [("", "<w:vMerge/>"), bold("Upper"), bold("Lower")],
        [("North", val(hMerge="restart")), ("", "<w:hMerge/>"), ("", "<w:hMerge/>")],
        [("Tarn", val(vMerge="restart")), "4", "6"],
        [("", "<w:vMerge/>"), "1", "2"],
    ) == [
        "Hut: Tarn; Beds Upper: 4; Beds Lower: 6; Under: North",
        "Hut: Tarn; Beds Upper: 1; Beds Lower: 2; Under: North",
    ]
    assert rows(
        [bold("Hull"), "Oak", bold("Mast"), "Pine"], [bold("Sail"), ("Flax", val(gridSpan=3))]
    ) == ["Hull: Oak", "Mast: Pine", "Sail: Flax"]
    inner = table([bold("Day"), bold("Fee")], ["Monday", "7"]) + para("")
    nested = rows([bold("Hut"), bold("Beds"), bold("Fees")], ["Tarn", "4", inner])
    assert nested == ["Hut: Tarn; Beds: 4; Fees: (Day: Monday, Fee: 7)"]


def test_bookmarks_links_and_footnotes(word):
    first, note, second = statements(
        word(
            para(
                "See ",
                field(r" REF _Ref1 \r \h ", "rule 2"),
                ", ",
                f'<w:hyperlink w:anchor="_Ref1">{run("the ")}{run("fees")}</w:hyperlink>',
                " and ",
                f'<w:hyperlink r:id="hyperlink" w:anchor="end">{run("the terms")}</w:hyperlink>',
                ".",
                '<w:r><w:footnoteReference w:id="2"/></w:r>',
                run("/", val(vertAlign="superscript")),
            ),
            '<w:bookmarkStart w:name="_Ref1"/>',
            para('<w:bookmarkStart w:name="_GoBack"/>', "Fees are due."),
            footnotes=f'<w:footnote w:id="2">{para("They may change.")}</w:footnote>',
        )
    )
    assert first.text == "See rule 2, the fees and the terms."
    assert first.links == (
        Link("rule 2", "#_Ref1"),
        Link("the fees", "#_Ref1"),
        Link("the terms", "../terms.docx#end"),
    )
    assert (note.text, second.anchors) == ("They may change.", ("_Ref1",))


def test_properties_but_not_the_template_s(tmp_path):
    (document := docx.Document()).add_paragraph("Oil it.")
    document.save(path := tmp_path / "a.docx")
    assert next(read(path, "utf-8", pytest.fail)).fields == ()
    stated = document.core_properties
    stated.title, stated.author, stated.version = "Pumps", "Ana Rey", "2.1"
    stated.modified = stated.modified.replace(year=2025)
    document.save(path)
    assert set(next(read(path, "utf-8", pytest.fail)).fields) == {
        Field("title", "Pumps", "properties"),
        Field("author", "Ana Rey", "properties"),
        Field("version", "2.1", "properties"),
        Field("modified", "2025-12-23T23:15:00Z", "properties"),
    }
