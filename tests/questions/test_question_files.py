"""Question files, as people save them."""

import csv
import gzip
import io
import json
import math
import random
import zipfile
from datetime import datetime, time, timedelta

import click
import numpy
import openpyxl
import pyarrow.parquet
import pytest
from click.testing import CliRunner
from kgstore.cli import source
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from kgstore import BuildOptions, InputError, Question, QuestionFile
from kgstore.core import limits

from conftest import write_lines

CONTEXT = 'Zoë said "no"; then, she left.'
HEADER = ["id", "context", "question", "answerA", "answerB", "answerC", "label"]
ROWS = [
    ["1", CONTEXT, "Why?", "bored", "late", "NA", "C"],
    ["2", "Ben ran.", "What next?", "rest", "run", "", "A"],
]
EXPECTED = [
    Question(id="1", context=CONTEXT, question="Why?", choices=["bored", "late", "NA"], gold="C"),
    Question(id="2", context="Ben ran.", question="What next?", choices=["rest", "run"], gold="A"),
]
PLAIN = {"context": "Ben ran.", "question": "Why?", "choices": ["fun", "fear", "sport"]}


def table(rows, delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(rows)
    return out.getvalue()


def read(path, **options):
    faults = []
    questions = list(QuestionFile(path, on_error=faults.append, **options))
    return questions, [str(fault) for fault in faults]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [[name.upper() for name in HEADER], *ROWS],
        [["My questions, v2"], [], HEADER, [], ROWS[0], [""] * 7, ROWS[1], []],
        [[" ID", "Context ", "Question", "choice_1", "choice_2", "Choice 3", "Answer"], *ROWS],
        [["id", "context", "question", "A", "B", "C", "correct"], *ROWS],
        [["", *row, ""] for row in (HEADER, *ROWS)],
        [row[::-1] for row in (HEADER, *ROWS)],
        [HEADER, ROWS[0], HEADER, ROWS[1]],
        [*[["Title"]] * 50, HEADER, *ROWS],
        [["Question"], HEADER, *ROWS],
        [HEADER, ROWS[0], [cell or "NaN" for cell in ROWS[1]]],
    ],
)
def test_tables(tmp_path, rows, delimiter):
    path = tmp_path / "questions.csv"
    path.write_bytes(table(rows, delimiter).encode("utf-8-sig"))
    assert read(path) == (EXPECTED, [])


def test_a_tsv_with_bare_quotes(tmp_path):
    path = tmp_path / "questions.tsv"
    path.write_text('context\tquestion\tA\tB\n"Go," said Ben.\tWhy?\t"yes\tno\n')
    ((question,), []) = read(path)
    assert (question.context, question.choices) == ('"Go," said Ben.', ('"yes', "no"))


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], HEADER, [1, *ROWS[0][1:]], [], [2.0, *ROWS[1][1:]]):
        sheet.append(row)
    book.save(tmp_path / "questions.xlsx")
    assert read(tmp_path / "questions.xlsx") == (EXPECTED, [])


SHOWN = [
    (0.78, "0%", "78%"),
    (0.125, "0%", "13%"),
    (1.5, '"$"#,##0.00', "$1.50"),
    (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$(1,234.50)"),
    (3, "#,##0.00\\ [$€-407]", "3.00 €"),
    (1 / 3, "# ?/?", "1/3"),
    (6.02e23, "0.00E+00", "6.02E+23"),
    (9.81, '0.0 "m/s²"', "9.8 m/s²"),
    (7, "000", "007"),
    (0.1 + 0.2, "General", "0.3"),
    (123456789012, "General", "123456789012"),
    (True, "General", "TRUE"),
    (datetime(1969, 7, 20), "yyyy-mm-dd", "1969-07-20"),
    (datetime(1969, 7, 20), "mm-dd-yy", "7/20/1969"),
    (datetime(1969, 7, 20), "[$-409]mmmm\\ d\\,\\ yyyy;@", "July 20, 1969"),
    (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    (timedelta(hours=38, minutes=24), "[h]:mm", "38:24"),
]


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_cells_are_read_as_they_are_shown(tmp_path, epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["question", "A", "B"])
    for row, (value, code, _) in enumerate(SHOWN, 2):
        book.active.append(["Which?", value, "neither"])
        book.active.cell(row, 2).number_format = code
    book.save(tmp_path / "q.xlsx")
    assert [q.choices[0] for q in QuestionFile(tmp_path / "q.xlsx")] == [s for *_, s in SHOWN]


def test_a_formula_with_no_saved_result_is_not_an_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in (["question", *"ABC", "notes"], ["Sum?", 1, 2, "=1+2"], ["Sum?", 1, 2, 3, "=1"]):
        book.active.append(row)
    book.save(tmp_path / "q.xlsx")
    questions, (fault,) = read(tmp_path / "q.xlsx")
    assert len(questions) == 1 and "q.xlsx:2: the formula under 'c' has no saved result" in fault


def test_a_zip_that_is_no_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "q.ods", "w") as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(InputError, match="no xlsx workbook"):
        read(tmp_path / "q.ods")


def test_parquet_as_the_hub_serves_arc(tmp_path):
    choices = {"text": ["ice", "1"], "label": ["1", "2"]}
    rows = [{"id": "a", "question": q, "choices": choices, "answerKey": "1"} for q in ("", "Cold?")]
    path = tmp_path / "arc"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    assert read(path) == (
        [Question(id="a", question="Cold?", choices=["ice", "1"], labels="12", gold="1")],
        [f"{path}: row 1: the `question` is missing or empty"],
    )
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="not a readable Parquet file"):
        read(path)


TEXTS = ["Ben's, all", 'a "b" \\ c', "nan", "é" * 80]


@pytest.mark.parametrize(
    ("cell", "choices"),
    [
        (json.dumps(TEXTS), TEXTS),
        (TEXTS, TEXTS),
        (tuple(TEXTS), TEXTS),
        ([*TEXTS, math.nan], TEXTS),
        (numpy.array(TEXTS), TEXTS),
        (repr(numpy.array(TEXTS)), TEXTS),
        (list(numpy.array(TEXTS)), TEXTS),
        ({"text": numpy.array(TEXTS, object), "label": numpy.array([*"ABCD"], object)}, TEXTS),
        (numpy.array([{"text": text} for text in TEXTS]), TEXTS),
        (numpy.array([1, -2.5, 3]), ["1", "-2.5", "3"]),
        ("(A) ice (B) steam", ["ice", "steam"]),
        ("a) ice, b) steam", ["ice", "steam"]),
    ],
)
def test_a_list_in_a_cell(tmp_path, cell, choices):
    path = tmp_path / "q.csv"
    path.write_text(table([["", "question", "choices"], [0, "Which?", cell]]), encoding="utf-8")
    assert read(path) == ([Question(question="Which?", choices=choices)], [])


@pytest.mark.parametrize("gap", [None, math.nan, ""])
def test_gaps_in_json(tmp_path, gap):
    record = {"question": "Q?", "A": "x", "B": "y", "C": gap, "context": gap, "answer": gap}
    path = write_lines(tmp_path / "q.jsonl", [record])
    assert read(path) == ([Question(question="Q?", choices=["x", "y"])], [])


@pytest.mark.parametrize(
    ("stem", "rest", "choices"),
    [
        ("Cold?", " (A) ice (B) hot, wet steam", ["ice", "hot, wet steam"]),
        ("Cold?", "\nA. ice\nB. steam", ["ice", "steam"]),
        ("Who?", "\nA. A. A. Milne\nB. C. S. Lewis", ["A. A. Milne", "C. S. Lewis"]),
        ("Cold?", "\n(A) ice (B) fog\n(C) dew (D) tea", ["ice", "fog", "dew", "tea"]),
        ("Cold?", "\n(A) ice\n(B) fog (C) dew", ["ice", "fog", "dew"]),
        ("Cold?", " (1) ice (2) steam", ["ice", "steam"]),
        ("Is (A) or (B) cold?", " (A) ice (B) steam", ["ice", "steam"]),
        ("Of 1) x 2) y 3) z, which?", " a) the first; b) all", ["the first", "all"]),
        ("Cold?", " (A) ice (B) snow (C) both (A) and (B)", ["ice", "snow", "both (A) and (B)"]),
    ],
)
def test_choices_within_the_question(tmp_path, stem, rest, choices):
    path = tmp_path / "q.csv"
    path.write_text(table([["question", "AnswerKey"], [stem + rest, "B"]]))
    (question,), [] = read(path)
    assert (question.question, list(question.choices)) == (stem, choices)
    assert question.gold == question.labels[1]


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: "\ufeff" + "\r\n\r\n".join(map(json.dumps, records)),
    ],
)
def test_json(tmp_path, dump):
    path = tmp_path / "questions"
    path.write_text(dump([dict(zip(HEADER, row, strict=True)) for row in ROWS]), newline="")
    assert read(path) == (EXPECTED, [])


def test_arc_layouts(tmp_path):
    choices = [{"text": "ice", "label": "1"}, {"text": "1", "label": "2"}]
    records = [
        {"id": "a", "question": {"stem": "Cold?", "choices": choices}, "answerKey": "1"},
        {
            "id": "a",
            "question": "Cold?",
            "choices": {"text": ["ice", "1"], "label": ["1", "2"]},
            "answerKey": "1",
        },
    ]
    expected = Question(id="a", question="Cold?", choices=["ice", "1"], labels="12", gold="1")
    assert read(write_lines(tmp_path / "arc.jsonl", records)) == ([expected] * 2, [])


@pytest.mark.parametrize(
    ("answers", "options", "golds"),
    [
        (["b", "(C)", "Fun"], {}, "BCA"),
        ([0, 2], {}, "AC"),
        (["1", 3.0], {}, "AC"),
        ([1, 2], {"label_base": 0}, "BC"),
        ([1, 2], {"label_base": 1}, "AB"),
    ],
)
def test_answers(tmp_path, answers, options, golds):
    path = write_lines(tmp_path / "q.jsonl", [{**PLAIN, "label": answer} for answer in answers])
    assert "".join(question.gold for question in QuestionFile(path, **options)) == golds


@pytest.mark.parametrize("answers", [[1, 2], [0, 3]])
def test_a_numeric_base_is_never_guessed(tmp_path, answers):
    path = write_lines(tmp_path / "q.jsonl", [{**PLAIN, "label": answer} for answer in answers])
    with pytest.raises(InputError, match="--label-base"):
        QuestionFile(path)


SPIDER = ["Legs of a spider?", 2, 4, 6, 8, 8]
HEART = ["Chambers of the heart?", 2, 3, 4, 5, 4]
MARS = ["Moons of Mars?", 0, 1, 2, 3, 2]
VITAMIN = ["Which vitamin does sunlight make?", "D", "C", "B", "A", "D"]
BORON = ["Which is boron?", "Be", "Br", "b", "Ba", "b"]
COLD = ["Which is cold?", "ice", "steam", "fire", "lava"]


def golds(tmp_path, rows, **options):
    path = tmp_path / "q.csv"
    path.write_text(table([["question", *"ABCD", "answer"], *rows]))
    questions, faults = read(path, **options)
    return "".join(question.gold for question in questions), faults


@pytest.mark.parametrize(
    ("rows", "expected", "kind"),
    [
        ([SPIDER, HEART, MARS], "DCC", "texts"),
        ([VITAMIN, [*COLD, "Ice"]], "AA", "texts"),
        ([VITAMIN, BORON, [*COLD, "A"]], "DBA", "labels"),
        ([MARS, [*COLD, 4]], "BD", "labels"),
    ],
)
def test_the_whole_file_says_what_answers_are(tmp_path, caplog, rows, expected, kind):
    assert golds(tmp_path, rows) == (expected, [])
    assert f"read as {kind}" in caplog.text


@pytest.mark.parametrize(
    ("rows", "options", "as_labels", "as_texts"),
    [
        ([VITAMIN, BORON], {}, "DB", "AC"),
        ([HEART], {}, "D", "C"),
        ([HEART], {"label_base": 1}, "D", "C"),
    ],
)
def test_an_answer_that_is_a_label_and_another_text(tmp_path, rows, options, as_labels, as_texts):
    found, faults = golds(tmp_path, rows, **options)
    assert not found and len(faults) == len(rows)
    assert f"could be choice {as_labels[0]}" in faults[0] and "--answers-are" in faults[0]
    assert f"the text of choice {as_texts[0]}" in faults[0]
    assert golds(tmp_path, rows, answers_are="labels", **options) == (as_labels, [])
    assert golds(tmp_path, rows, answers_are="texts") == (as_texts, [])


def test_a_label_base_never_overrules_a_file_of_texts_silently(tmp_path):
    found, faults = golds(tmp_path, [SPIDER, HEART, MARS], label_base=1)
    assert found == "D" and len(faults) == 2


def test_an_answer_with_its_label_and_its_text(tmp_path):
    answers = ["(B) steam", "C. Fire", "Option D", "A) steam"]
    found, (fault,) = golds(tmp_path, [[*COLD, answer] for answer in answers])
    assert found == "BCD" and "q.csv:5: the answer 'A) steam'" in fault


def test_the_command_line_says_what_answers_are(tmp_path):
    path = tmp_path / "q.csv"
    path.write_text(table([["question", *"ABCD", "answer"], VITAMIN]))

    @click.command()
    @source.arguments
    def command(**given):
        with source.questions(given) as (questions, _):
            click.echo(next(iter(questions)).gold)

    assert CliRunner().invoke(command, [str(path), "--answers-are", "texts"]).stdout == "A\n"


def test_a_labels_file_stays_aligned_past_a_bad_line(tmp_path):
    path, labels = write_lines(tmp_path / "q.jsonl", [PLAIN, {}, PLAIN]), tmp_path / "labels.lst"
    labels.write_text("1\n2\n3\n")
    assert [question.gold for question in read(path, labels=labels)[0]] == ["A", "C"]
    labels.write_text("1\n3\n")
    with pytest.raises(InputError, match="2 labels"):
        read(path, labels=labels)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not valid JSON"),
        ("[1]", "not a JSON object"),
        ("[" * 100_000, "not valid JSON"),
        (json.dumps({**PLAIN, "question": " "}), "`question` is missing"),
        (json.dumps({**PLAIN, "choices": ["one"]}), "two or more"),
        (json.dumps({**PLAIN, "choices": "a, b"}), "must be a list"),
        (json.dumps({**PLAIN, "choices": "[exit(), 'b']"}), "must be a list"),
        (json.dumps({"question": "Why?"}), "no choices"),
        (json.dumps({"question": "Why? (A) a (B) b (D) d"}), "unclear at D"),
        (json.dumps({"question": "Which? A. vitamin B. B. iron"}), "unclear at B"),
        (json.dumps({**PLAIN, "choices": ["a", None]}), "choice B is empty"),
        (json.dumps({**PLAIN, "choices": ["a", ["b"]]}), "text or a number"),
        (json.dumps({**PLAIN, "choices": list(map(str, range(27)))}), "limit is 26"),
        (json.dumps({**PLAIN, "context": 5}), "must be text"),
        (json.dumps({**PLAIN, "context": "\ud800"}), "not valid Unicode"),
        (json.dumps({**PLAIN, "context": "x" * 8001}), "limit is 8,000"),
        (json.dumps({**PLAIN, "answer": "D"}), "not a choice's label"),
        (json.dumps({**PLAIN, "answer": "A", "label": "B"}), "disagree"),
        ("x" * (3 * limits.LINE_CHARACTERS), "limit of 1,000,000"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_is_reported_and_costs_no_other(tmp_path, line, cause):
    path = tmp_path / "q.jsonl"
    path.write_text(f"{json.dumps(PLAIN)}\n\n{line}\n{json.dumps(PLAIN)}\n")
    questions, (fault,) = read(path)
    assert len(questions) == 2
    assert fault.startswith(f"{path}:3: ") and cause in fault


def test_a_row_with_an_unquoted_separator_is_reported(tmp_path):
    path = tmp_path / "q.csv"
    path.write_text("context,question,A,B\nWell, Ben ran.,Why?,fun,fear\nBen ran.,Why?,fun,fear\n")
    questions, (fault,) = read(path)
    assert len(questions) == 1 and "q.csv:2: the row has more cells" in fault


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_needs_the_option(tmp_path, encoding):
    path = tmp_path / "q.csv"
    path.write_bytes(table([HEADER, *ROWS]).encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding) == (EXPECTED, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\x81\n1 0 obj\n", "a PDF"),
        (gzip.compress(b"question,A,B\n", mtime=0), "gzip"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), "Office file"),
    ],
    ids=["pdf", "gzip", "xls"],
)
def test_a_known_kind_of_file_is_not_told_to_name_its_encoding(tmp_path, content, told, encoding):
    (tmp_path / "q.csv").write_bytes(content)
    with pytest.raises(InputError, match=told) as raised:
        read(tmp_path / "q.csv", encoding=encoding)
    assert "--encoding" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "byte"),
        (random.Random(0).randbytes(5000), "can't decode byte"),
        (bytes(100), "NUL byte in line 1"),
        (b"question,A,B\n" + b"Which is cold?,ice,steam\n" * 3 + b"a\0b,c,d\n", "line 5"),
    ],
    ids=["png", "random", "zeros", "damaged"],
)
def test_any_other_binary_file_is_refused_with_the_cause(tmp_path, content, cause, encoding):
    (tmp_path / "q.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"is not {encoding} text .*{cause}.*--encoding"):
        read(tmp_path / "q.csv", encoding=encoding)


def test_the_key_follows_content_and_not_the_gold_label():
    first = Question(**PLAIN)
    assert first.key == Question(**{**PLAIN, "context": " Ben  ran. "}, gold="B").key
    assert first.key != Question(**{**PLAIN, "context": "Ben hid."}, id=first.id).key


@pytest.mark.parametrize(
    "options", [{"hops": 5}, {"hops": 10**9}, {"hops": 2, "decoding": "beam-20"}]
)
def test_graph_size_is_limited(options):
    with pytest.raises(InputError, match="limit of 10,000 inferences"):
        BuildOptions(**options)
