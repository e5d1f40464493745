import random
import re
import subprocess
import sys
from datetime import date, timedelta

import pytest

from kgstore.language.dates import dates_in, parse_date, yearless_in

WRITTEN = {
    "2025-03-14": [
        *("2025-03-14", "2025/3/14", "2025.03.14", "2025_03_14", "20250314", "14.03.2025"),
        *("3/14/2025", "14 March 2025", "14th of March, 2025", "MARCH 14, 2025", "14-Mar-2025"),
        *("Mar. 14th 2025", "14Mar2025", "2025 March 14", "14th day of March, 2025"),
        *("March 14-15, 2025", "14\xa0March\xa02025"),
    ],
    "2025-08-01": ["1st August 2025", "2025-08-01"],
    "2025-03-04": ["2025-03-04", "2025/03/04", "4 Mar 2025"],
    "2025-03-03": ["03/03/2025"],
    "2025-03": ["2025-03", "March 2025", "march2025", "03/2025", "2025-Mar", "March of 2025"],
    "2025": ["2025", "03/04/2025", "3.4.2025", "2025-26", "2025/2026"],
    "2011": ["2011-12"],
    "1776-07-04": ["July 4, 1776"],
}


@pytest.mark.parametrize(("text", "iso"), [(t, iso) for iso, ts in WRITTEN.items() for t in ts])
def test_a_date_is_as_exact_as_its_source(text, iso):
    assert parse_date(f" {text} ") == iso
    for before, after in [("It was signed ", ", at last."), ("policy_", "_final.pdf"), ("(", ")")]:
        found = dates_in(before + text + after)
        assert found == [(iso, len(before), len(before) + len(text))]


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-04T23:30:00-08:00",
        "2025-03-04T23:30:00.123Z",
        "2025-03-04 00:10:00+09:00",
        "Tue, 4 Mar 2025 23:30:00 -0800 (PST)",
        "Tuesday, March 4, 2025 at 3:15 PM",
        "Tue Mar  4 10:00:00 2025",
        "D:20250304233000-08'00'",
        "D:20250304233000Z00'00'",
        "20250304T233000Z",
    ],
)
def test_a_timestamp_gives_the_day_where_it_was_written(text):
    assert parse_date(text) == "2025-03-04"


@pytest.mark.parametrize(
    "text",
    [
        *("", "soon", "March", "March 14", "3/14/25", "3.12", "2025.5", "12", "10:30", "9001"),
        *("2025-02-30", "2025-13", "2025-13-45", "0001-01-01T00:00:00", "due 14 March 2025"),
        *("Monday 2025", "10:30 2025 5", "9" * 5000),
    ],
    ids=lambda text: text[:20],
)
def test_other_text_is_no_date(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("ISO 9001", "ISO 9001:2015", "PEP 2026", "pep-2026.rst", "port 2022", "Python 3.12"),
        *("RFC 2119", "rfc2019.txt", "CVE-2021-44228", "OPS-2024", "#2021", "$2000", "2000 users"),
        *("2048 bytes", "1920x1080", "localhost:2022", "1908.06556", "2001.11381", "10.0.2019.1"),
        *("0.2019", "555-2019", "Room 2010", "invoice 20250314", "2025-13-45", "a2021b", "2000%"),
        *("550e8400-2021-41d4", "10.1.2019.4", "You may 2000 times", "timeout=2000", "2000 MB"),
    ],
)
def test_numbers_and_names_are_no_dates(text):
    assert dates_in(text) == []


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Founded in 1887, it moved on 2 May 1990 and again in 2021.", "1887 1990-05-02 2021"),
        ("ACME_2023Q2_10Q FY2024 Handbook2022", "2023 2024 2022"),
        ("1.4.0 - 2024-05-01", "2024-05-01"),
        ("v2.1 March 2024", "2024-03"),
        ("policy_v2_2024-05-01", "2024-05-01"),
        ("policy-v2-03-14-2024", "2024-03-14"),
        ("Version 2 March 2024", "2024-03"),
        ("The rules of 2020 may change.", "2020"),
        ("2024-03-01T10:00:00Z", "2024-03-01"),
        ("2024-03-01standup", "2024-03-01"),
        ("2024-03-01-2024-03-08", "2024-03-01 2024-03-08"),
        ("NDA 2024-03", "2024-03"),
    ],
)
def test_dates_among_other_things(text, dates):
    assert [found.date for found in dates_in(text)] == dates.split()


def test_days_and_months_with_no_year():
    found = yearless_in("Feb 29, the 6th of May, June, and April 31 in Marchmont")
    assert [dated.date for dated in found] == ["02-29", "05-06", "06"]


def test_any_day_comes_back_from_any_plain_format():
    chance = random.Random(1)
    for _ in range(100):
        day = date(1950, 1, 1) + timedelta(chance.randrange(40_000))
        for form in ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%Y%m%d", "%A, %d %b %Y"):
            assert parse_date(day.strftime(form)) == day.isoformat()
        for form in ("%d/%m/%Y", "%m/%d/%Y"):
            assert day.isoformat().startswith(parse_date(day.strftime(form)))


def test_scraps_of_dates_never_crash():
    chance = random.Random(2)
    scraps = [*"-/.,: T+_٣²ſİ", "2024", "1999", "03", "31", "7", "May", "sept", "th", "of", "PM"]
    for _ in range(3000):
        text = "".join(chance.choices(scraps, k=chance.randint(1, 9)))
        for found in [parse_date(text), *(dated.date for dated in dates_in(text))]:
            assert found is None or re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", found), text


def test_the_parser_is_not_imported_for_text_with_no_date():
    code = "import sys, kgstore.language.dates as d; d.dates_in('How?'); print(*sys.modules)"
    assert b"dateutil" not in subprocess.check_output([sys.executable, "-c", code])
