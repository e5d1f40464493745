import pytest

from kgstore.core.files import TextFile
from kgstore.documents.blocks import HEADING, Block
from kgstore.documents.passages import passages
from kgstore.documents.sentences import sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_wrapped_text_under_a_title(tmp_path, newline, encoding):
    lines = [
        "Chapter One",
        "Light comes from the",
        "Sun. It takes 8.3\u00a0minutes",
        "to arrive.",
        "",
        "42",
    ]
    (path := tmp_path / "text.txt").write_bytes(newline.join(lines).encode(encoding))
    assert list(sentences(TextFile(path).lines())) == [
        (1, "Chapter One"),
        (2, "Light comes from the Sun."),
        (3, "It takes 8.3 minutes to arrive."),
    ]


def test_endless_text_is_streamed():
    def endless():
        while True:
            yield "and so it goes on"

    assert next(sentences(endless()))[0] == 1


def texts(text):
    return [sentence for _, sentence in sentences(text.splitlines())]


@pytest.mark.parametrize(
    "sentence",
    [
        "Okoro et al. [2011] measured the flow of the glacier.",
        "Lind et al. (1998) found the same.",
        "Each tablet contains approx. 200 mg of calcium.",
        "The wall dates from ca. 1200 and is shown in Fig. 3 and on pp. 14-15.",
        "Loads of max. 40 kg are allowed.",
        "The script reads sys.argv[1] and grid[0] within the interval [0, 1].",
        "The plot covers 40 m² and holds 10³ plants, as shown in [3].",
    ],
)
def test_what_looks_like_an_end_or_a_mark_is_left_alone(sentence):
    assert texts(f"{sentence} Next comes this.") == [sentence, "Next comes this."]


@pytest.mark.parametrize("mark", ["[1]", "[12][13]", "[2, 5]", "[citation needed]", "²", " [4]"])
def test_footnote_marks_go(mark):
    assert texts(
        f"Penicillin kills bacteria{mark.replace(', ', ',')} daily.{mark} It is cheap."
    ) == [
        "Penicillin kills bacteria daily.",
        "It is cheap.",
    ]


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("trans-\nport", "transport"),
        ("mito-\nchondria", "mitochondria"),
        ("photo\u00ad\nsynthesis", "photosynthesis"),
        ("well-\nknown", "well-known"),
        ("load-\ncarrying", "load-carrying"),
        ("COVID-\n19", "COVID-19"),
        ("pre-\nand post-war", "pre- and post-war"),
    ],
)
def test_hyphens_at_a_line_end(broken, mended):
    assert texts(f"It names {broken} twice.") == [f"It names {mended} twice."]


@pytest.mark.parametrize("case", [str, str.lower])
def test_one_fact_a_line_without_full_stops(case):
    facts = [
        case("The mitochondria is the powerhouse of the cell and makes the energy"),
        case("Water boils at one hundred degrees Celsius at sea level pressure"),
        case("Magnets do not attract copper"),
    ]
    assert texts("\n".join(facts)) == facts


def test_a_wrap_before_a_name_is_no_end():
    wrapped = "The flow of the glacier was first measured in the spring by Professor\nOkoro."
    assert texts(wrapped) == [wrapped.replace("\n", " ")]


def test_a_sentence_with_no_end_is_cut_and_loses_nothing():
    pieces = texts("word " * 5_000)
    assert max(map(len, pieces)) <= 2_000
    assert " ".join(pieces).split() == ["word"] * 5_000


def test_a_lone_value_is_kept_with_its_heading_or_label():
    blocks = [Block(HEADING, [(1, "Households")], 1)]
    texts = ("23,750", "Hotline", "555 0142", "It never closes.", "17", "1,204.50")
    blocks += [Block("prose", [(n, text)]) for n, text in enumerate(texts, 2)]
    assert [s.text for passage in passages(blocks) for s in passage.statements] == [
        "Households: 23,750",
        "Hotline",
        "Hotline: 555 0142",
        "It never closes.",
        "1,204.50",
    ]
