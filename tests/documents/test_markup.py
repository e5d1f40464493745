"""Structure in HTML, Markdown, MDX, reStructuredText and EPUB, and files made at random."""

import random
import zipfile
from pathlib import Path

import pytest

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.documents.blocks import FIELD, HEADING, TITLE, Source
from kgstore.documents.markdown import read_markdown, read_mdx
from kgstore.documents.passages import passages
from kgstore.documents.restructured import read_restructured
from kgstore.documents.tables import Row, table_blocks
from kgstore.documents.web import read_epub, read_html

READERS = {"html": read_html, "md": read_markdown, "mdx": read_mdx, "rst": read_restructured}


@pytest.fixture
def read(tmp_path):
    def blocks(suffix, content, note=pytest.fail, encoding="utf-8"):
        path = tmp_path / f"a.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return READERS[suffix](Source(TextFile(path, encoding), note, lambda: None))

    return blocks


def texts(blocks):
    return [
        " ".join(filter(None, (block.marker, block.term and f"{block.term}:", block.text)))
        for block in blocks
        if block.kind not in (FIELD, TITLE)
    ]


def fields(blocks):
    return {block.term: block.text for block in blocks if block.kind == FIELD}


def table(*rows):
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


TABLES = {
    "value across columns": (
        table("<th>Plan<th>A<th>B", "<td>Backups<td colspan=2>Nightly"),
        ["Plan: Backups; A: Nightly; B: Nightly"],
    ),
    "value across columns and rows": (
        table("<td>Hour<td>Mon<td>Tue", "<td>9<td colspan=2 rowspan=2>Art", "<td>10"),
        ["Hour: 9; Mon: Art; Tue: Art", "Hour: 10; Mon: Art; Tue: Art"],
    ),
    "signs": (
        table("<th><th colspan=3>2025", "<td>Net<td>$<td>(1,274<td>)", "<td>Up<td><td>3<td>%"),
        ["Net; 2025: $(1,274)", "Up; 2025: 3%"],
    ),
    "signs and spacers, as filings have them": (
        "<p>(In millions)</p>"
        + table(
            "<td colspan=2><td colspan=7>Year Ended",
            "<td colspan=2><td colspan=3>2025<td>&nbsp;<td colspan=3>2024",
            "<td colspan=2>Sales<td>$<td>90<td><td><td>$<td>80<td>",
            "<td colspan=2>Tax<td colspan=2>(9<td>)<td><td colspan=2>8<td>",
        ),
        [
            "(In millions)",
            "Sales; Year Ended 2025: $90; Year Ended 2024: $80; Figures: In millions",
            "Tax; Year Ended 2025: (9); Year Ended 2024: 8; Figures: In millions",
        ],
    ),
    "caption": (
        "<table><caption>Income (in thousands)</caption><tr><th>Item<th>2025<tr><td>Pay<td>7",
        ["Income (in thousands)", "Income (in thousands): Item: Pay; 2025: 7"],
    ),
    "caption outside": (
        "<p>Table 2: Yields</p>" + table("<th>Crop<th>Tons", "<td>Oats<td>7"),
        ["Table 2: Yields", "Table 2: Yields: Crop: Oats; Tons: 7"],
    ),
    "two bold rows": (
        table(
            "<td rowspan=2><b>Port</b><td colspan=2><b>2025</b>",
            "<td><b>In</b><td><b>Out</b>",
            "<td>Leith<td>4<td>3",
        ),
        ["Port: Leith; 2025 In: 4; 2025 Out: 3"],
    ),
    "sections": (
        table(
            "<th>Dish<th>Has",
            "<th colspan=2>Soups",
            "<td>Leek<td>milk",
            "<td><b>Cakes</b><td>",
            "<td>Plum<td>nuts",
            "<td>nuts<td>nuts",
        ),
        [
            "Dish: Leek; Has: milk; Under: Soups",
            "Dish: Plum; Has: nuts; Under: Cakes",
            "Dish: nuts; Has: nuts; Under: Cakes",
        ],
    ),
    "form": (
        table("<th>Hull<td>Oak<th>Mast<td>Pine", "<td><b>Yard</b>:<td colspan=3>Leith"),
        ["Hull: Oak", "Mast: Pine", "Yard: Leith"],
    ),
    "form of one pair a row": (
        table("<td><b>Hull</b><td>Oak", "<td><b>Mast</b><td>Pine"),
        ["Hull: Oak", "Mast: Pine"],
    ),
    "table in a cell": (
        table("<th>Room<th>Seats<th>Rates", "<td>Loft<td>16<td>" + table("<td>Day<td>£95")),
        ["Room: Loft; Seats: 16; Rates: (Day: £95)"],
    ),
    "table in a layout": (
        table("<td><p>Hello.</p><td>" + table("<th>Crop<th>Tons", "<td>Oats<td>7")),
        ["Hello.", "Crop: Oats; Tons: 7"],
    ),
}
SEEN = {
    "struck": ("<p>It costs <s>$79</s><strike>$60</strike> $52.", ["It costs $52."]),
    "struck by style": (
        "<style>/* a */ .price .was, .c3{color:red;text-decoration:line-through}</style>"
        "<p class=price>It is <i class=was>$9</i><b class='c1 c3'>$8</b> <i class=is>$7</i>."
        "<p class=was>It was <span style='text-decoration: line-through'>not</span> here.",
        ["It is $7.", "It was here."],
    ),
    "hidden": ("<p>Open.<div hidden=hidden><p>Closed for a long while.</div>", ["Open."]),
    "hidden by style": (
        "<style>.old{display:none} .wide{display:none} @media(min-width:9em){.wide{display:block}}"
        "@media print{.web{display:none}}</style><p class=old>No.<p class=wide>Wide."
        "<p class=web>Web.<div style='DISPLAY: none'><p>No.</div><p style='visibility:hidden'>No.",
        ["Wide.", "Web."],
    ),
    "tabs": (
        "<ul role=tablist><li role=tab>Linux<li role=tab>macOS</ul><div role=tabpanel><p>A file."
        "</div><div role=tabpanel hidden><p>The keychain.<p hidden>No.</div><p>Restart.",
        ["Linux: A file.", "macOS: The keychain.", "Restart."],
    ),
    "tabs of links": (
        "<p>Run it.<ul class=nav><li><a data-toggle=tab href=#w>Windows</a></ul>"
        "<div id=w style='display:none'><pre>dir</pre></div>",
        ["Run it.", "Windows", "dir"],
    ),
    "accordions": (
        "<h3><button aria-controls=a>Dogs?</button></h3><div id=a aria-hidden=true>Yes.</div>"
        "<button class=accordion>Cats?</button><div style='display:none'>No.</div>"
        "<p hidden=until-found>Ask.</p><button>Send</button>",
        ["Dogs?", "Yes.", "Cats?", "No.", "Ask."],
    ),
    "numbers": (
        "<ol start=3><li>Fill<ol type=a><li>Pour<li value=27>Stir</ol><li hidden>No<li>Shut</ol>"
        "<ol reversed type=I><li>Set<li>Go</ol><ul><li data-marker=4.2>Pay</ul>"
        "<p data-marker=(b)>Sign<ol style='list-style-type: lower-roman' start=9><li>End</ol>",
        [
            "3. Fill",
            "a. Pour",
            "aa. Stir",
            "4. Shut",
            "II. Set",
            "I. Go",
            "4.2 Pay",
            "(b) Sign",
            "ix. End",
        ],
    ),
}


@pytest.mark.parametrize(("html", "expected"), (TABLES | SEEN).values(), ids=TABLES | SEEN)
def test_html(read, html, expected):
    assert texts(read("html", html)) == expected


def test_lines_are_true_after_what_is_left_out(read):
    blocks = read("html", "<p>A <s>b\n<i>c\n</i></s> d.\n<div hidden>\n<p>No.\n</div>\nEnd.")
    assert [block.lines for block in blocks] == [[(1, "A"), (3, "d.")], [(7, "End.")]]


@pytest.mark.parametrize(
    ("head", "text", "codec"),
    [
        ('<meta charset="windows-1251">', "Ольга", "cp1251"),
        ('<meta http-equiv=Content-Type content="text/html; charset=Shift_JIS">', "東京①", "cp932"),
        ("<meta charset=ISO-8859-1>", "“café”", "cp1252"),
        ('<?xml version="1.0" encoding="iso-8859-2"?>', "Łódź", "iso-8859-2"),
        ("<meta charset=windows-1251>", "Łódź", "utf-8-sig"),
        ("<meta charset=unheard-of>", "Łódź", "utf-8"),
        ("", "Łódź", "utf-16"),
    ],
)
def test_a_page_is_read_in_the_encoding_it_declares(read, head, text, codec):
    assert texts(read("html", f"{head}<p>{text}".encode(codec))) == [text]


def test_the_user_overrules_a_wrong_declaration(read):
    page = "<meta charset=utf-8><p>café".encode("cp1252")
    with pytest.raises(InputError, match="--encoding"):
        read("html", page)
    assert texts(read("html", page, encoding="cp1252")) == ["café"]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("It is ~~$79~~ $52.\n\n<div hidden>No.</div>", ["It is $52."]),
        ("3. Fill.\n1. Shut.\n\n   Wait.\n   - Look.", ["3. Fill.", "4. Shut.", "Wait.", "Look."]),
        ("Hold.\n:::warning\nIt erases.\n:::\nDone.", ["Hold.", "Warning", "It erases.", "Done."]),
        (
            "::::tip[Be *quick*]\n::: {.callout-note title='Why'}\n- Ice\n:::\n::::",
            ["Tip: Be quick", "Note: Why", "Ice"],
        ),
        (":::{note}\n:class: wide\nIt melts.\n:::", ["Note", "It melts."]),
        (
            "1. Go.\n   ::: danger Stop :::\n\n```\n:::tip\n```",
            ["1. Go.", "Danger: Stop", ":::tip "],
        ),
        ("> [!NOTE]\n> It melts.", ["Note", "It melts."]),
        ('=== "Linux"\n\n    Use apt.', ["Linux", "Use apt."]),
        (
            '{{< hint warning >}}\nA {{< term text="Pod" >}} ends.\n{{< /hint >}}\n{: .wide}',
            ["Warning", "A Pod ends."],
        ),
        (
            '{% tab title="Mac" %}\nUse brew.\n{% endtab %}\n{% comment %}\nNo.\n{% endcomment %}\n'
            "Write {% if x %} or `{{< b >}}`.",
            ["Mac: Use brew.", "Write {% if x %} or {{< b >}}."],
        ),
        ("| **Hull** | Oak |\n|-|-|\n| **Mast** | Pine |", ["Hull: Oak", "Mast: Pine"]),
        ("import Tabs from '@theme/Tabs';\n\n<Tabs>\n    Text.\n</Tabs>", ["Text."]),
    ],
)
def test_markdown(read, markdown, expected):
    assert texts(read("md", markdown)) == expected


MDX = """import {
  Tabs,
} from '@theme/Tabs';
export const Note = ({children}) => {
  const a = 1;

  return <b>{children}</b>;
};

## Keys {#keys}

{/* Not yet
    public. */}
<Tabs
  values={[{label: 'a > b'}]}>
    <TabItem value="mac" label="macOS">
        Send **120** a<Badge color="red">{" "}minute</Badge>, up to {limit}.

        ```js
        import a from 'b';
        ```
    </TabItem>
</Tabs>

<Card title="Plans" icon={<Icon />} /> <!-- <b>Soon</b> -->
<table>
  <tr><th>Plan</th><th>Cost</th></tr>
  <tr>
    <td>Free</td>
    <td>*None*</td>
  </tr>
</table>

import duties are <Link to="tax.mdx">extra</Link>.
"""


def test_mdx(read):
    blocks = [block for block in read("mdx", MDX) if block.kind != TITLE]
    assert list(zip((block.place for block in blocks), texts(blocks), strict=True)) == [
        (10, "Keys"),
        (17, "macOS: Send 120 a minute, up to {limit}."),
        (20, "import a from 'b'; "),
        (25, "Plans"),
        (28, "Plan: Free; Cost: None"),
        (34, "import duties are extra."),
    ]
    assert (blocks[0].anchors, blocks[-1].links) == (("keys",), (("extra", "tax.mdx"),))


@pytest.mark.parametrize(
    ("suffix", "line"),
    [("mdx", "import P from './_p.mdx';"), ("mdx", "{rows.map(f)}"), ("md", "{% include p.md %}")],
)
def test_text_that_a_site_fills_in_is_named(read, suffix, line):
    notes = []
    assert texts(read(suffix, f"Yes.\n\n{line}\n", notes.append)) == ["Yes."]
    assert "(line 3)" in notes[0]


def linked(blocks):
    return [
        (block.text, block.anchors, block.links)
        for block in blocks
        if block.kind != TITLE and (block.anchors or block.links)
    ]


def test_links_and_anchors_of_a_page(read):
    html = (
        "<p>Old.</p><section id=care><h2>Care</h2><p>See <a href='../b.html#dry%20it'>drying</a>, "
        "<a href=https://example.org>this</a> or <a href=mailto:a@example.org>us</a>.</p>"
        + table("<th>Part<th>Page", "<td>Lid<td>9", "<td id=pot>Pot<td><a href=#care>above</a>")
    )
    assert linked(read("html", html)) == [
        ("Care", ("care",), ()),
        ("See drying, this or us.", (), (("drying", "../b.html#dry it"),)),
        ("Part: Pot; Page: above", ("pot",), (("above", "#care"),)),
    ]


def test_links_and_anchors_of_markdown(read):
    markdown = (
        '## Sites<a name="sites"></a>\n\n<a name="step"></a>\n\nSee [A](a.md#x), [B][b] and '
        '[C]({{< ref "./c.md" >}}).\n\n[b]: {% link docs/b.md %}\n'
    )
    assert linked(read("md", markdown)) == [
        ("Sites", ("sites",), ()),
        ("See A, B and C.", ("step",), (("A", "a.md#x"), ("B", "/docs/b.md"), ("C", "./c.md"))),
    ]


REST = """Guide
=====

:Version: 2.1
:Date: 4 May 2025

See :ref:`the steps <Dry_Run>`, :doc:`../faq`, `Steps`_ and `a site <https://example.org>`_.

.. _dry_run:

Steps
-----

(c) Fill.
(d) Shut.
"""


def test_restructured_text(read):
    blocks = read("rst", REST)
    assert fields(blocks) == {"version": "2.1", "date": "4 May 2025"}
    assert texts(blocks)[-2:] == ["(c) Fill.", "(d) Shut."]
    (_, _, links), (heading, anchors, _) = linked(blocks)
    assert links == (("the steps", "#dry_run"), ("../faq", "../faq.rst"), ("Steps", "#steps"))
    assert (heading, set(anchors)) == ("Steps", {"dry_run", "steps"})
    assert not fields(read("rst", "Text.\n\n:param a: A number.\n"))


@pytest.mark.parametrize(
    "top",
    [
        "---\ntitle: Pumps\nowner: [Ann, Bo]\ndate: 2025-05-04\nweight: 20\ndraft: false\n---",
        "+++\ntitle = 'Pumps'\nowner = ['Ann', 'Bo']\ndate = 2025-05-04\nweight = 20\n"
        "draft = false\n+++",
    ],
)
def test_front_matter(read, top):
    blocks = read("md", f"{top}\nThey hum.")
    assert fields(blocks) == {
        "owner": "Ann, Bo",
        "date": "2025-05-04",
        "weight": "20",
        "draft": "false",
    }
    assert texts(blocks) == ["owner: Ann, Bo", "date: 2025-05-04", "They hum."]
    assert (blocks[-1].place, next(passages(blocks)).title) == (8, "Pumps")


def test_front_matter_that_repeats_itself_stays_small(read):
    levels = [f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]" for n in range(30)]
    found = fields(read("md", "\n".join(["---", "k0: &k0 [ha]", *levels, "---"])))
    assert found == {"k0": "ha"}


def test_fields_of_a_page(read):
    head = (
        "<meta name=DC.date.modified content=2025-05-04><meta name=viewport content=wide>"
        "<meta property=article:published_time content=2024-01-02><meta name=Version content=3>"
        "<meta name=citation_author content=Ann><meta name=citation_author content=Bo>"
    )
    assert fields(read("html", f"{head}<p>Text.")) == {
        "modified": "2025-05-04",
        "date": "2024-01-02",
        "version": "3",
        "author": "Ann, Bo",
    }


def test_a_book_links_within_itself(tmp_path: Path):
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="b/book.opf"/></c>',
        "b/book.opf": '<package xmlns:dc="urn:dc"><metadata><dc:date>2019-08-23</dc:date>'
        '<meta property="dcterms:modified">2023-02-26</meta></metadata>'
        '<item id="a" href="t/a.xhtml" media-type="text/html"/><itemref idref="a"/>'
        '<item id="b" href="b.xhtml" media-type="text/html"/><itemref idref="b"/></package>',
        "b/book.css": ".gone { text-decoration: line-through }",
        "b/t/a.xhtml": '<p id="x">See <a href="../b.xhtml#x">ice</a> in <a href="../b.xhtml">two'
        '</a><i class="gone"> or three</i>.</p>',
        "b/b.xhtml": '<h1>Two</h1><p id="x">Ice melts.</p>',
    }
    with zipfile.ZipFile(path := tmp_path / "a.epub", "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    blocks = read_epub(Source(TextFile(path), pytest.fail, lambda: None))
    assert fields(blocks) == {"date": "2019-08-23", "modified": "2023-02-26"}
    (text, _, links), *targets = linked(blocks)
    reached = {f"#{anchor}": text for text, anchors, _ in targets for anchor in anchors}
    assert text == "See ice in two."
    assert [reached[link.target] for link in links] == ["Ice melts.", "Two"]


CELLS = [
    *["", "", "", "$", "(", ")", "%", "€", "—", "(12", "3.5", "1,200", "2025", "2024", "Total"],
    *["Name", "Cash:", "(in millions)", "£m", "Year ended", "a b", "[1]", "\u200b", "long " * 500],
]


def test_random_tables_keep_their_figures_and_their_shape():
    chance = random.Random(1)
    for _ in range(1_500):
        width = chance.randint(1, 6)
        grid = [chance.choices(CELLS, k=width - (chance.random() < 0.1)) for _ in range(7)]
        grid = grid[: chance.randint(1, 7)]
        if row := chance.choice(grid):
            row[chance.randrange(len(row))] = "987.6"
        rows = [
            Row(n, cells, frozenset(chance.sample(range(6), 2)), chance.choice([None, False]))
            for n, cells in enumerate(grid)
        ]
        known = chance.randint(0, 2)
        blocks = list(table_blocks(rows[:known], rows[known:]))
        data = [block.row for block in blocks if block.row]
        assert all(len(row.cells) in (0, len(row.columns)) for row in data), grid
        assert [row.first for row in data] == [not n for n in range(len(data))], grid
        is_cut = "…" in str(data)  # a column's name has a limit
        assert not row or is_cut or "987.6" in str(blocks), (known, grid)


PIECES = """<table>|</table>|<tr>|<td>|<th colspan=3>|<td rowspan=2>|<thead>|<caption>|<b>|</b>|<s>
|<ol type=i start=-2 reversed>|<li value=x>|<dl>|<dt>|<dd>|<h2 id=a>|<a href=#a>|</a>|<pre>|<sup>
|<div role=tabpanel hidden>|<button role=tab aria-controls=a>|</div>|<style>|.a{display:none}
|</style>|<!--|-->|<figure>|<figcaption>|<Tab label="a">|</Tab>|<A b={|<>|/>|{|}|{/*|*/}|"|`|```
|import a from 'b'|export const a = (|:::|:::tip|:::{note}|:a: b|[!NOTE]|{{< tab >}}|{{<|>}}
|{% comment %}|{#a}|~~|---|+++|> |- |1. |# |: |    |$|(1|2025|Word|[a](b)|[^1]|\t"""
MARKUP = [*PIECES.replace("\n", "").split("|"), "|", "|-|-|", " ", *["\n"] * 14]


@pytest.mark.parametrize("suffix", ["html", "md", "mdx"])
def test_random_markup_is_read(read, suffix):
    chance = random.Random(2)
    for _ in range(300):
        text = "".join(chance.choices(MARKUP, k=chance.randint(1, 60)))
        blocks = read(suffix, text, note=id)
        assert all(block.lines for block in blocks if block.kind != HEADING), text
        for passage in passages(blocks):
            assert all(1 <= s.line <= text.count("\n") + 2 for s in passage.statements), text
