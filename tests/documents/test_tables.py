import pytest

from kgstore.documents.tables import Row, table_blocks
from kgstore.extraction.rows import cells_of
from kgstore.values.documents import TableRow


def blocks(grid, known=1, **context):
    lines = enumerate(grid.strip("\n").split("\n"), 1)
    rows = [Row(number, [cell.strip() for cell in line.split("|")]) for number, line in lines]
    return list(table_blocks(rows[:known], rows[known:], **context))


def texts(grid, known=1, **context):
    return [block.text for block in blocks(grid, known, **context)]


ACCOUNTS = """
                     |   | Years ended May 31, |   | |   |        |
(In thousands)       |   | 2025   |   | |   | 2024   |
Assets               |   |        |   | |   |        |
Current assets:      |   |        |   | |   |        |
Cash                 | $ | 1,200  |   | | $ | (310   | )
Total current assets |   | 1,200  |   | |   | (310   | )
Land                 |   | 75     |   | |   | —      |
Total assets         | $ | 1,275  |   | | $ | (310   | )
Margin               |   | 31.6   | % | |   | (4.2   | )%
"""


@pytest.mark.parametrize("known", [0, 1, 2])
def test_accounts_are_read_alike_however_much_of_the_header_is_known(known):
    cash, *others = blocks(ACCOUNTS, known, caption="Balance sheet")
    assert cash.text == (
        "Balance sheet: Cash; Years ended May 31, 2025: $1,200; Years ended May 31, 2024: $(310); "
        "Under: Assets > Current assets; Figures: In thousands"
    )
    assert (cash.place, cash.original) == (5, "Cash | $1,200 | $(310)")
    assert cash.row == TableRow(
        ("", "Years ended May 31, > 2025", "Years ended May 31, > 2024"),
        ("Cash", "$1,200", "$(310)"),
        "Assets > Current assets",
        "Balance sheet",
        "In thousands",
        first=True,
    )
    assert [(b.row.cells, b.row.section, b.row.first) for b in others] == [
        (("Total current assets", "1,200", "(310)"), "Assets > Current assets", False),
        (("Land", "75", "—"), "Assets", False),
        (("Total assets", "$1,275", "$(310)"), "Assets", False),
        (("Margin", "31.6%", "(4.2)%"), "", False),
    ]
    assert cells_of(cash.text)[0][1] == "Cash"
    assert cells_of(cash.text)[2] == ("Years ended May 31, 2024", "$(310)")


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (
            " |Home| |Away|\n |May 31,| |May 31,|\n |2025|2024|2025|2024\nRate|4%|3%|2%|1%",
            "Rate; Home May 31, 2025: 4%; Home May 31, 2024: 3%; Away May 31, 2025: 2%; "
            "Away May 31, 2024: 1%",
        ),
        (" | |Restated\n |2025|2024\nSales|9|8", "Sales; 2025: 9; Restated 2024: 8"),
        (" | |Mean\n |Shares|price\nSold|9|8", "Sold; Shares: 9; Mean price: 8"),
        (
            "Tool|Linux|Linux\nTool|x86|ARM\nquill|yes|no",
            "Tool: quill; Linux x86: yes; Linux ARM: no",
        ),
        ("Costs| |\n |2025 €m|2024 €m\nPay|16|17", "Costs: Pay; 2025 €m: 16; 2024 €m: 17"),
        (" |2025|2024\n |£m|£m\nPay|16|17", "Pay; 2025: 16; 2024: 17; Figures: £m"),
        (
            " |Shares|Price\n |(in thousands)|\nSold|9|8",
            "Sold; Shares (in thousands): 9; Price: 8",
        ),
        ("Item|Value|Unit\nTax|5|%", "Item: Tax; Value: 5; Unit: %"),
        ("Code|Sign|Rate\nUSD|$|1.00", "Code: USD; Sign: $; Rate: 1.00"),
        (" |Net|Net|Gross|Gross\nTea|4|€|5|€", "Tea; Net: 4€; Gross: 5€"),
        ("Item|Count|Price\nTea|2|4\nTotal|Total|4", "Item: Total; Price: 4"),
        ("Who|Score|Rank\nAl|absent|absent\nBo|3|1\nCy|2|2", "Who: Cy; Score: 2; Rank: 2"),
        ("Who|Score\nAl|1\nBo|\nCy|2", "Who: Cy; Score: 2"),
        ("A|B|C\n0|0|0", "A: 0; B: 0; C: 0"),
        (" |2025|2024\nHigh|9|8\n |2023|2022\nHigh|7|6", "High; 2023: 7; 2022: 6"),
        (
            "2025| |\n |Due|Paid\nRent|9|8\n2024| |\nRent|7|6",
            "Rent; Due: 7; Paid: 6; Under: 2024",
        ),
        ("Fare|Cost\nDay|Day\nAdult|2\nNight|Night\nAdult|3\nTotal|5", "Fare: Total; Cost: 5"),
    ],
)
def test_a_cell_has_its_own_headers_and_no_others(grid, expected):
    assert texts(grid)[-1] == expected


@pytest.mark.parametrize(
    ("before", "unit"),
    [
        ("Sales were as follows (in millions, except per share):", "in millions, except per share"),
        ("All amounts are in thousands of euros.", "in thousands of euros"),
        ("Segment results, $'000", "$'000"),
        ("It is used in thousands of homes, and cost $5 million.", ""),
    ],
)
def test_the_text_above_may_state_the_unit(before, unit):
    assert blocks(" |2025\nSales|1,200", before=before)[0].row.unit == unit


@pytest.mark.parametrize("known", [0, 1])
@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ("Hull:|Oak|Mast:|Pine\nSail:|Flax| |", ["Hull: Oak", "Mast: Pine", "Sail: Flax"]),
        (
            "Name|Ann Roe|Start date|4 May\nManager|Bo Lund|Site|Leith",
            ["Name: Ann Roe", "Start date: 4 May", "Manager: Bo Lund", "Site: Leith"],
        ),
    ],
)
def test_a_form_pairs_each_label_with_the_value_beside_it(grid, expected, known):
    assert texts(grid, known) == expected


def test_nothing_is_lost_of_a_lone_value_a_note_or_an_empty_column():
    assert texts("23,750|", known=0) == ["23,750"]
    note = "Prices include tax."
    assert texts(f"Item|Cost|Remarks\nTea|2|\n{note}|{note}|{note}") == [
        "Remarks",
        "Item: Tea; Cost: 2",
        note,
    ]
