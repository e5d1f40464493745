from types import SimpleNamespace

import pytest

from kgstore.asking.figures import figures, wants_arithmetic, with_scale
from kgstore.corpus.keys import Keys
from kgstore.documents.reading import read
from kgstore.extraction.lookups import cell_for
from kgstore.extraction.rows import row_tuples
from kgstore.language.words import stems

REPORT = """# Harn Works

## Results

| (In thousands of dollars, except per share data) | 2025 | 2024 | 2023 |
|---|---|---|---|
| Revenue | 12,621 | 12,300 | 9,000 |
| Repairs | 1,262.1 | 900 | 800 |
| Net result | (310) | 120 | 0 |
| Dividend per share | 0.25 | 0.20 | 0.20 |
| Gross margin | 41% | 38% | 37% |
| Costs: | | | |
| Wages | 4,000 | 3,900 | 3,500 |
| | 4,000 | 3,900 | 3,500 |

## Pumps

| Pump | Weight (kg) | Price | Maker | Built |
|---|---|---|---|---|
| Velm | 310 | €900 | Harn Works | 1987 |
| Orla | 48 | $400 | Tessel | 2004 |
| Kessa | 70 | $100 | Tessel | 2011 |

## Visits

| Site | June 2025 |
|---|---|
| Dock | 52 |

## Settings

| Option | Default |
|---|---|
| timeout | 30 |
"""


@pytest.fixture(scope="module")
def passages(tmp_path_factory):
    (file := tmp_path_factory.mktemp("figures") / "report.md").write_text(REPORT, "utf-8")
    keys = Keys(SimpleNamespace(key="report", edition="report.1"), file.name, [])
    return [keys.passage(passage) for passage in read(file, "utf-8", pytest.fail)]


def row(passages, word):
    return [s for passage in passages for s in passage.sentences if word in s.text][-1]


@pytest.mark.parametrize(
    ("question", "answer", "working"),
    [
        ("What was the revenue in 2024?", "$12,300 thousand", ""),
        ("what was the dividend per share in FY25", "0.25", ""),
        ("What is the weight of Orla?", "48 kg", ""),
        ("Who is the maker of Orla?", "Tessel", ""),
        (
            "What was the change in revenue from 2024 to 2025?",
            "$321 thousand",
            "12,621 − 12,300 = 321",
        ),
        (
            "What was the change in net result in 2025 from 2024?",
            "$-430 thousand",
            "(−310) − 120 = −430",
        ),
        (
            "What was the percentage change in revenue between 2024 and 2025?",
            "2.61%",
            "(12,621 − 12,300) / 12,300 = 2.61%",
        ),
        (
            "What was the average revenue from 2023 to 2025?",
            "$11,307 thousand",
            "(9,000 + 12,300 + 12,621) / 3 = 11,307",
        ),
        ("What is the combined weight of Velm and Orla?", "358 kg", "310 + 48 = 358"),
        ("What is the difference in weight between Orla and Velm?", "262 kg", "310 − 48 = 262"),
        ("What is the ratio of revenue to repairs in 2025?", "10", "12,621 / 1,262.1 = 10"),
        ("In which year was revenue lowest?", "2023", "9,000 < 12,300 < 12,621"),
    ],
)
def test_a_figure_is_read_or_computed(passages, question, answer, working):
    (found,) = figures(question, passages)
    assert (found.answer, found.working) == (answer, working)
    assert all(hop.sentence in hop.passage.sentences for hop in found.hops)


@pytest.mark.parametrize(
    "question",
    [
        "What was the revenue in 2021?",
        "What was the revenue?",
        "What was the revenue in March 2025?",
        "What was the revenue in Q3 2025?",
        "Why did revenue increase in 2025?",
        "What was the change in revenue from 2021 to 2025?",
        "What was the percentage change in net result from 2024 to 2025?",
        "What was the percentage change in net result from 2023 to 2024?",
        "What is the combined price of Velm and Orla?",
        "What is the combined weight of Velm, Orla and Kessa?",
        "What were the visits at the dock in May 2025?",
        "What is the colour of Orla?",
        "How do I drain the Velm pump?",
        "What does timeout do?",
    ],
)
def test_no_figure_is_better_than_a_doubtful_one(passages, question):
    assert not list(figures(question, passages))


@pytest.mark.parametrize(
    ("word", "marked", "answer"),
    [
        ("Revenue", "12,621", "$12,621 thousand"),
        ("Net result", "310", "$(310) thousand"),
        ("Dividend", "0.25", "0.25"),
        ("Gross margin", "41%", "41%"),
        ("Revenue", "2025", "2025"),
        ("Velm", "310", "310 kg"),
        ("Velm", "1987", "1987"),
    ],
)
def test_a_figure_gets_its_tables_scale(passages, word, marked, answer):
    assert with_scale(marked, row(passages, word)) == answer


def test_a_rows_section_and_unit_are_not_its_cells(passages):
    wages, total = row(passages, "Wages"), row(passages, "4,000")
    assert "Under: Costs" in wages.text and total != wages
    assert len(row_tuples(wages.text)) == 3 and not row_tuples(total.text)
    assert not cell_for(wages, dict.fromkeys(stems("the costs in 2025"), 1.0))


def test_questions_that_want_arithmetic():
    assert wants_arithmetic("what was the change in revenue from 2024 to 2025")
    assert not wants_arithmetic("What caused the change in revenue from 2024 to 2025?")
    assert not wants_arithmetic("What is the difference between a tag and a branch?")
