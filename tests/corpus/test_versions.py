import random

import pytest

from kgstore.corpus import versions
from kgstore.corpus.versions import Known, Sketch, likeness, supersessions, unmatched
from kgstore.documents.metadata import document_date, document_version
from kgstore.values.documents import Passage, Statement


def prose(seed, sentences=40):
    chance = random.Random(seed)
    return [" ".join(f"w{chance.randrange(9999)}" for _ in range(8)) for _ in range(sentences)]


TEXT = prose(0)


def sketch(sentences):
    made = Sketch()
    for sentence in sentences:
        made.add(sentence)
    return made.values()


SKETCH = sketch(TEXT)


def known(source, text=TEXT, title="", date=None, **fields):
    opening = [Passage(tuple(Statement(line, 1) for line in text[:3]), title)]
    dated, version = (find(source, opening) for find in (document_date, document_version))
    date = date or (dated and dated.value)
    values = SKETCH if text is TEXT else sketch(text)
    return Known(source, source, title, date, version and version.value, values, fields)


def pairs(*documents):
    found = supersessions([known(d) if isinstance(d, str) else d for d in documents])
    return {(edge.newer, edge.older) for edge in found}


def test_a_sketch_is_small_and_ignores_order_repeats_and_case():
    long = prose(1, 4000)
    values = sketch(long)
    assert len(values) == 64
    assert all(type(value) is int and 0 <= value < 2**63 for value in values)
    assert sketch([line.upper() + "." for line in reversed(long * 2)]) == values
    assert sketch([]) == sketch(["", "of the"]) == []


def test_likeness_is_about_the_share_in_common():
    assert likeness(SKETCH, SKETCH) == 1
    assert 0.2 < likeness(SKETCH, sketch(TEXT[:20] + prose(1, 20))) < 0.5
    assert likeness(SKETCH, sketch(prose(1))) < 0.06
    assert likeness([], []) == 0


@pytest.mark.parametrize(
    "oldest_first",
    [
        ("docs/v0.9/backup.rst", "docs/v0.10/backup.rst", "docs/v1/backup.rst"),
        ("en/4.2/ref/db.html", "en/5.0rc1/ref/db.html", "en/5.0/ref/db.html"),
        ("docs/1.x/notes.md", "docs/2.x/notes.md", "docs/latest/notes.md"),
        ("widget-1.4/CHANGELOG", "widget-1.5/CHANGELOG"),
        ("Travel Policy 2019.pdf", "travel_policy_2022.docx", "TravelPolicy-March-2025.md"),
        ("hr/archive/leave-2020.md", "hr/leave-2024.md"),
        ("archive/leave-policy-2020.md", "policies/leave-policy-2024.md"),
        ("2022/handbook.pdf", "2023/handbook.pdf"),
        ("handbook 2022-23.pdf", "handbook 2023-24.pdf"),
        ("terms/2024-01-05.md", "terms/2024-02-20.md"),
        ("Pump Rev A.pdf", "Pump Rev B.pdf"),
        ("design_v1.docx", "design_v2 (1).docx", "design_v10_FINAL.docx"),
        ("policy-2022-v3.md", "policy-2025-v1.md", "policy-2025-v2.md"),
        ("meeting-room-policy-2022.md", "meeting-room-policy-2025.md"),
        ("acme-nda-v1.docx", "acme-nda-v2.docx"),
        ("report-2024-03-v1.pdf", "report-2024-03-v2.pdf"),
        ("1807.08204v1.pdf", "1807.08204v2.pdf"),
    ],
)
def test_each_version_supersedes_the_next_older(oldest_first):
    assert pairs(*oldest_first) == set(zip(oldest_first[1:], oldest_first, strict=False))


@pytest.mark.parametrize(
    "sources",
    [
        ("2024-01-minutes.md", "2024-02-minutes.md"),
        ("Minutes of the policy committee 2023.md", "Minutes of the policy committee 2024.md"),
        ("minutes/2023-01-09.md", "minutes/2024-06-03.md"),
        ("meetings/platform/2023-01-09.md", "meetings/platform/2024-06-03.md"),
        ("minutes/travel-policy-2023-01-09.md", "minutes/travel-policy-2023-02-06.md"),
        ("fridge-check-2024-03-01.md", "fridge-check-2024-03-08.md"),
        ("ACME_2022_10K.pdf", "ACME_2023_10K.pdf", "GLOBEX_2024_10K.pdf"),
        ("acme_2023Q1.pdf", "acme_2023Q2.pdf", "acme_2024Q1.pdf"),
        ("prices-2022.csv", "prices-2023.csv"),
        ("report-2024-03-v1.pdf", "report-2024-04-v2.pdf"),
        ("nda-acme-2022.docx", "nda-globex-2023.docx", "nda-2021.docx"),
        ("acme/nda-v1.docx", "globex/nda-v2.docx"),
        ("2022/lease.pdf", "2023/lease.pdf"),
        ("leave-policy-uk-2022.md", "leave-policy-us-2023.md", "leave-policy-2021.md"),
        ("release-notes-1.4.md", "release-notes-1.5.md"),
        ("releases/v1.4.md", "releases/v1.5.md"),
        ("chapter-1.1.md", "chapter-1.2.md"),
        ("v1/DiskFull.md", "v2/DiskSlow.md"),
        ("en/v1/guide.md", "de/v2/guide.md"),
        ("Policy (final).docx", "policy_draft.docx"),
        ("policy-2025.pdf", "policy-2025.docx", "policy-2025-03.md"),
        ("guide-v2.pdf", "guide-v2.0.docx"),
    ],
)
def test_even_the_same_words_do_not_make_these_versions(sources):
    assert pairs(*sources) == set()


def test_a_short_policy_that_was_much_reworded():
    old = ["Effective 1 February 2022.", "The daily meal allowance is 35 euros."]
    old += ["Staff book trains through the office."]
    new = ["Effective 1 September 2025.", "This policy replaces all earlier versions."]
    new += ["Staff may claim a meal allowance of 48 euros a day.", "Staff book their own trains."]
    found = pairs(known("travel-policy-2022.md", old), known("travel-policy-2025.md", new))
    assert found == {("travel-policy-2025.md", "travel-policy-2022.md")}
    assert not pairs(known("trip-2022.md", old), known("trip-2025.md", new))


def test_names_alone_join_nothing():
    assert not pairs("policy-2022.md", known("policy-2025.md", prose(1)))
    assert not pairs("v1/index.md", known("v2/index.md", prose(1)))


@pytest.mark.parametrize("name", ["policy", "report", "pumps"])
def test_dates_order_a_draft_and_its_final(name):
    draft = known(f"{name}_draft.docx", date="2024-03-01")
    final = known(f"{name.title()} (final).docx", date="2024-03-09")
    assert pairs(draft, final) == {(final.key, draft.key)}


def test_downloads_of_one_name_are_no_versions():
    assert not pairs(known("scan.pdf", date="2024-03-01"), known("scan (1).pdf", date="2025-01-01"))


def test_versions_outrank_the_dates_of_saving():
    one, two = known("plan-v1.docx", date="2025-01-01"), known("plan-v2.docx", date="2024-01-01")
    assert pairs(one, two) == {(two.key, one.key)}


def test_a_title_joins_names_that_say_no_more_and_parts_those_of_other_subjects():
    old = known("handbook-2022.pdf", title="Staff Handbook")
    new = known("staff-handbook-2024.pdf", title="Staff handbook 2024")
    assert pairs(old, new) == {(new.key, old.key)}
    assert not pairs(old, known("handbook-2024.pdf", title="Driver Handbook"))
    assert not pairs(old, known("acme-handbook-2024.pdf", title="Staff Handbook"))


def test_a_page_renamed_between_releases():
    old, new = known("v1/tuning.md", title="Tuning"), known("v2/speed.md", title="Tuning")
    assert pairs(old, new) == {(new.key, old.key)}
    assert pairs(old, new, "v2/tuning.md") == {("v2/tuning.md", old.key)}
    assert not pairs(old, known("v2/speed.md", prose(1), "Tuning"))
    assert pairs("v1/03-setup.md", "v2/04-setup.md") == {("v2/04-setup.md", "v1/03-setup.md")}


def test_each_copy_of_an_old_version_is_superseded():
    found = pairs("guide-v1.pdf", "guide-v1.docx", "guide-v2.pdf")
    assert found == {("guide-v2.pdf", "guide-v1.pdf"), ("guide-v2.pdf", "guide-v1.docx")}


def test_a_user_names_what_is_superseded():
    new = known("hr/policy-2025.md", prose(1), supersedes="Rules.md, old/trips")
    others = "hr/policy-2022.md", "hr/rules.md", "it/rules.md", "x/old/trips.pdf", "x/bold/trips.md"
    assert supersessions([new, *map(known, others)]) == [
        (new.key, "hr/rules.md", 1),
        (new.key, "x/old/trips.pdf", 1),
    ]


def test_a_name_that_fits_no_document_or_several_is_reported():
    documents = [
        known("new.md", supersedes="gone.md, a.md, new.md"),
        *map(known, ["x/a.md", "y/a.md"]),
    ]
    assert supersessions(documents) == []
    assert unmatched(documents) == [("new.md", "a.md"), ("new.md", "gone.md"), ("new.md", "new.md")]


def test_none_takes_a_document_out_of_its_chain():
    assert pairs("a-v1.md", known("a-v2.md", supersedes="None"), "a-v3.md") == {
        ("a-v3.md", "a-v1.md")
    }


def test_a_users_order_overrules_and_makes_no_cycle():
    first = known("a-v1.md", supersedes="a-v3.md")
    assert pairs(first, "a-v2.md", "a-v3.md") == {("a-v1.md", "a-v3.md"), ("a-v3.md", "a-v2.md")}
    assert len(pairs(known("a", supersedes="b"), known("b", supersedes="a"))) == 1


def test_the_order_of_documents_does_not_matter():
    chance = random.Random(4)
    parts = [
        ["", "v1/", "v2/", "2021/", "old/"],
        ["policy", "1-faq", "2-faq"],
        ["", "-v1", "-2024"],
    ]
    sources = sorted({"".join(map(chance.choice, parts)) + ".md" for _ in range(60)})
    documents = [known(source) for source in sources]
    expected = supersessions(documents)
    assert len(expected) > 10
    for _ in range(5):
        chance.shuffle(documents)
        assert supersessions(documents) == expected


def test_comparisons_grow_with_the_documents_and_not_with_their_pairs(monkeypatch):
    compared = []
    monkeypatch.setattr(versions, "likeness", lambda *pair: compared.append(pair) or 0.0)
    sources = [f"guide-v{n}.md" for n in range(200)]
    sources += [f"v{v}/page{v}x{n}.md" for v in (1, 2) for n in range(200)]
    assert not pairs(*(known(source, title="Guide") for source in sources))
    assert 0 < len(compared) < 10 * len(sources)
