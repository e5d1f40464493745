import random

import pytest

from kgstore.documents.metadata import document_date, document_version
from kgstore.language.headings import heading_date
from kgstore.values.documents import CODE, ROW, Field, Passage, Statement


def opening(*lines, title="", heading="", fields=()):
    statements = tuple(Statement(s, 1) if isinstance(s, str) else s for s in lines or ["Text."])
    return [Passage(statements, title, heading, fields=tuple(Field(*f) for f in fields))]


def row(text, cells):
    return Statement(text, 1, original=cells, form=ROW)


@pytest.mark.parametrize(
    ("source", "date", "version"),
    [
        ("travel-policy-2022.md", ("2022", "name"), None),
        ("docs/v0.16/040_backup.rst", None, ("0.16", "folder")),
        ("docs/3.12/library/os.html", None, ("3.12", "folder")),
        ("versioned_docs/version-2.x/intro.mdx", None, ("2.x", "folder")),
        ("widget-1.4.2/README", None, ("1.4.2", "folder")),
        ("docs/2024.1/intro.md", None, ("2024.1", "folder")),
        ("Handbook V3 (14 Mar 2025).docx", ("2025-03-14", "name"), ("3", "name")),
        ("HandbookV3.docx", None, ("3", "name")),
        ("Pump%20Manual%20Rev%20C.pdf", None, ("C", "name")),
        ("guide_v1_2.pdf", None, ("1.2", "name")),
        ("guide-2.0-rc1.pdf", None, ("2.0-rc1", "name")),
        ("Atlas, 2nd edition.epub", None, ("2", "name")),
        ("blog/2024/03/14/hello.md", ("2024-03-14", "folder"), None),
        ("minutes/2024/March 6.md", ("2024-03-06", "name"), None),
        ("minutes/2024/03-Mar/notes.md", ("2024-03", "folder"), None),
        ("2021/policy-2023.md", ("2023", "name"), None),
        ("1807.08204.md", None, None),
        ("2.1 Setup.md", None, None),
        ("chapter-2.1.md", None, None),
        ("ipv6/dev2/rev-share.md", None, None),
        ("pep-2026.rst", None, None),
    ],
)
def test_names_and_folders(source, date, version):
    assert document_date(source, opening()) == date
    assert document_version(source, opening()) == version


@pytest.mark.parametrize(
    "line",
    [
        "Last revised: 3 May 2021",
        "Effective May 3, 2021.",
        "EFFECTIVE DATE: 2021-05-03",
        "Date of issue: 3rd May 2021",
        "Owner: HR | Updated on Monday, May 3, 2021",
        "Travel policy Last updated: 3 May 2021",
        "Version 2.1, 3 May 2021",
        "Created 1 Jan 2019; last modified 3 May 2021",
        "This policy was last updated on 3 May 2021.",
        "This policy takes effect on 3 May 2021.",
        'This Agreement (the "Agreement") is made and entered into as of May 3, 2021 by Acme.',
        "Monday, 3 May 2021",
        row("Field: Effective date; Value: 3 May 2021", "Effective date | 3 May 2021"),
    ],
)
def test_a_line_near_the_top_dates_a_document(line):
    assert document_date("a.md", opening("For all staff.", line)) == ("2021-05-03", "text")


@pytest.mark.parametrize(
    "line",
    [
        "The office opened on 3 May 2021.",
        "The library was last updated in May 2021.",
        "The firm, created in 2021, sells pumps.",
        "The old rules (dated 3 May 2021) no longer apply.",
        "This policy replaces the one dated 3 May 2021.",
        "Released in 2021, the game sold well.",
        "Due date: 3 May 2021",
        "Date of birth: 3 May 1980",
        "Next review date: 3 May 2021",
        "Copyright 2021 Acme",
        "2021",
        Statement("date: 2021-05-03", 1, form=CODE),
        row("Date: 2021-05-03; Amount: 12", "2021-05-03 | 12"),
    ],
)
def test_a_date_that_is_only_mentioned_does_not(line):
    assert document_date("a.md", opening(line)) is None


def test_only_the_top_speaks_for_the_document():
    lines = "Version: 3", "Date: 3 May 2021"
    for passages in (
        opening(*["Text."] * 30, *lines),
        opening() + opening(*lines, heading="Example request"),
        opening("A post", "Published April 2020", "Another", "Published March 2017"),
        [opening(*lines)[0]._replace(record="first")],
        [],
    ):
        assert document_date("a", passages) is document_version("a", passages) is None
    passages = opening() + opening(*lines, heading="Document control")
    assert document_date("a", passages) == ("2021-05-03", "text")
    assert document_version("a", passages) == ("3", "text")


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("Version 2.1", "2.1"),
        ("Document version: v2.1 (draft)", "2.1"),
        ("Owner: HR | Revision 4 | Public", "4"),
        ("Rev. B, March 2020", "B"),
        (row("Item: Version; Value: 1.3", "Version | 1.3"), "1.3"),
        ("Version 2 of the protocol is slower.", None),
        ("Version 2.1 adds a cache.", None),
        ("You need version 3.11.", None),
        ("Apache License, Version 2.0", None),
    ],
)
def test_a_line_near_the_top_gives_a_version(line, version):
    assert document_version("a.md", opening(line)) == (version and (version, "text"))


@pytest.mark.parametrize(
    ("title", "date", "version"),
    [
        ("Travel policy 2025", "2025", None),
        ("2025 Staff Handbook, version 3", "2025", "3"),
        ("Minutes of 6 May 2021", "2021-05-06", None),
        ("Pump manual v2.1 (March 2020)", "2020-03", "2.1"),
        ("Plans for 2030", None, None),
        ("The 2008 crisis explained", None, None),
        ("Migrating to v2", None, None),
        ("Signature Version 4 signing", None, None),
    ],
)
def test_titles(title, date, version):
    assert document_date("a.md", opening(title=title)) == (date and (date, "title"))
    assert document_version("a.md", opening(title=title)) == (version and (version, "title"))


def test_what_an_author_states_outranks_what_a_program_stamped():
    stamps = [
        ("created", "2013-12-23T23:15:00Z", "properties"),
        ("modified", "2026-01-05T10:00:00Z", "properties"),
        ("revision", "17", "properties"),
    ]
    stamped = opening(fields=stamps)
    assert document_date("a.docx", stamped) == ("2026-01-05", "properties")
    assert document_date("a-2026.docx", stamped) == ("2026", "name")
    assert document_version("a.docx", stamped) is None
    stated = opening("Effective 1 February 2022.", fields=stamps)
    assert document_date("a-2021.docx", stated) == ("2022-02-01", "text")


@pytest.mark.parametrize("name", ["updated", "lastmod", "last_modified_at", "dateModified"])
def test_front_matter_outranks_the_rest_and_a_revision_the_first_date(name):
    fields = [("date", "2020-01-02"), (name, "2021-05-03"), ("expiry_date", "2030-01-01")]
    fields = [(*field, "front matter") for field in [*fields, ("version", "v1.10")]]
    passages = opening("Date: 1 May 2019", "Version 7", fields=fields)
    assert document_date("v2/a-2018.md", passages) == ("2021-05-03", "front matter")
    assert document_version("v2/a-2018.md", passages) == ("1.10", "front matter")


def test_a_field_that_is_no_date_or_a_clock_never_set_is_passed_over():
    fields = [("date", "TBD", "front matter"), ("created", "1970-01-01T00:00:00Z", "properties")]
    assert document_date("a.md", opening(fields=fields)) is None
    fields.append(("Date", "Mon, 3 May 2021 23:30:00 -0800", "header"))
    assert document_date("a.eml", opening(fields=fields)) == ("2021-05-03", "header")


def test_a_more_exact_statement_of_the_same_wins():
    assert document_date("a-2021.md", opening(title="A, May 2021")) == ("2021-05", "title")
    assert document_version("v2/a.md", opening("Version 2.1")) == ("2.1", "text")
    assert document_version("v2/a.md", opening("Version 21")) == ("2", "folder")


@pytest.mark.parametrize(
    ("heading", "around", "date"),
    [
        ("2023-03-06", "2020", "2023-03-06"),
        ("[1.4.0] - 2024-05-01", None, "2024-05-01"),
        ("Meeting of 6 May 2021", None, "2021-05-06"),
        ("Call on 03/04/2025", None, "2025"),
        ("2023", None, "2023"),
        ("Q2 2023 highlights", None, "2023"),
        ("January through March 2024", None, "2024"),
        ("March 4 – March 8, 2024", None, "2024-03"),
        ("March 6", "2021-03", "2021-03-06"),
        ("Tue 6th Apr (planning)", "2021", "2021-04-06"),
        ("6 May meeting", "2021", "2021-05-06"),
        ("December 14", "2021-01", "2020-12-14"),
        ("November", "2021-01-20", "2020-11"),
        ("January 4", "2020-12-14", "2021-01-04"),
        ("February recap:", "2020-11-02", "2020-02"),
        ("March 6", None, None),
        ("February 29", "2021", None),
        ("May I bring a guest?", "2021", None),
        ("5 May be left out", "2021", None),
        ("March of the penguins", "2021", None),
        ("Windows Server 2019", "2021", None),
        ("PEP 2026", "2021", None),
        ("3.12", "2021", None),
        ("Next steps", "2021-03", None),
    ],
)
def test_headings(heading, around, date):
    assert heading_date(heading, around) == date


def test_scraps_never_crash():
    chance = random.Random(3)
    scraps = [*"-/._ (%İſ٣", "2024", "03", "1.2", "May", "v", "Rev ", "Date: ", "Version ", "x"]
    for _ in range(1000):
        source, title, line = ("".join(chance.choices(scraps, k=6)) for _ in range(3))
        passages = opening(line, title=title, fields=[("version", line, "properties")])
        date = document_date(source, passages)
        assert date is None or date.value[:4].isdigit()
        assert document_version(source, passages).value
        heading_date(title, date and date.value)
