"""How an open question is taken apart. No model runs."""

import pytest

from kgstore import InputError, OpenQuestionFile
from kgstore.asking import answers
from kgstore.asking.bridges import ANSWER, steps_of
from kgstore.asking.comparisons import pair_in
from kgstore.asking.reading import Asked
from kgstore.core.files import TextFile
from kgstore.evaluation.open_questions import f1
from kgstore.extraction import lookups
from kgstore.extraction.question_names import masked, unknown_words
from kgstore.extraction.statements import statement_of, wants_verdict
from kgstore.language.words import stems
from kgstore.questions.open_reader import holds_open_questions
from kgstore.values.documents import ROW, Sentence
from kgstore.values.walk import Walk

from conftest import EXAMPLES


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Who chairs Harn Works?", ["Harn Works"]),
        ("When did Mira Okafor's father die?", ["Mira Okafor"]),
        ("Is the Bank of Velm older than Tide (1990 film)?", ["Bank of Velm", "Tide (1990 film)"]),
        ("What does --max-size do to LOG_LEVEL?", ["--max-size", "LOG_LEVEL"]),
        ('Who sang "the long way down"?', ['"the long way down"']),
        ("How do I drain it?", []),
        ("Name3 or Name0?", ["Name3", "Name0"]),
    ],
)
def test_names(question, names):
    found = masked(question)
    assert list(found.names) == names and found.shown(found.text) == question


def test_a_word_that_no_dictionary_has_counts_as_a_name():
    assert unknown_words(masked("Which flag doesn't zstd keep for Harn Works?")) == ["zstd"]


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        (
            "Who chairs the company that built Velm?",
            "What is the company that built Velm?|Who chairs #?",
        ),
        (
            "Where was the designer of pump Velm born?",
            "Who is the designer of pump Velm?|Where was # born?",
        ),
        ("When did Mira Okafor's father die?", "Who is Mira Okafor's father?|When did # die?"),
        (
            "How large is the town where Harn is based?",
            "What is the town where Harn is based?|How large is #?",
        ),
        (
            "What river crosses the town where the founder of Harn was born?",
            "Who is the founder of Harn?|What is the town where # was born?|What river crosses #?",
        ),
        ("What is the date of birth of Mira Okafor?", ""),
        ("Who is the founder of Harn?", ""),
        ("?", ""),
    ],
)
def test_descriptions_become_steps(question, steps):
    assert "|".join(steps_of(masked(question))).replace(ANSWER, "#") == steps


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Is Harn Works a foundry?", "Harn Works is a foundry."),
        ("Can I run the pump dry?", "I can run the pump dry."),
        ("Does the pump which Harn built need oil?", "the pump which Harn built need oil."),
        ("Is the Velm pump sealed?", "the Velm pump is sealed."),
        ("In winter, must the valve be drained?", "In winter, the valve must be drained."),
        ("Can you tell me who built it?", None),
        ("Harn, a foundry, was founded by which man?", None),
    ],
)
def test_questions_that_want_yes_or_no(question, statement):
    found = masked(question)
    assert (found.shown(statement_of(found)) if wants_verdict(found) else None) == statement


@pytest.mark.parametrize(
    ("question", "things"),
    [
        ("Which came first, Velm or Orla?", ("Velm", "Orla")),
        ("Which is faster, gzip or bzip2?", ("gzip", "bzip2")),
        ("Between Harn Works and Tessel, which is older?", ("Harn Works", "Tessel")),
        ("Who is older out of Mira Okafor and Anton Weiss?", ("Mira Okafor", "Anton Weiss")),
        ("What lies between Bergen and Ghent?", None),
        ("Is it cheaper to lease or buy?", ("lease", "buy")),
        ("Must we tell them if we are made to by law, regulation or court order?", None),
    ],
)
def test_the_two_things_to_choose_from(question, things):
    pair = pair_in(masked(question), "or")
    assert (pair and pair.things) == things


@pytest.mark.parametrize(
    ("question", "text", "marked", "answer"),
    [
        ("Which flag?", "Use --max-size, or not.", "size,", "--max-size"),
        ("Which variable?", "Set LOG_LEVEL first.", "LEVEL", "LOG_LEVEL"),
        ("When did Ada die?", "Ada (2 May 1901 – 4 June 1980) wrote.", "2 May 1901", "4 June 1980"),
        ("When was Ada born?", "Ada (1901-1980) wrote.", "1901-1980", "1901"),
        ("Where?", "In Bergenhus.", "Bergen", "Bergenhus"),
    ],
)
def test_a_span_is_made_whole(question, text, marked, answer):
    start = text.index(marked)
    assert text[slice(*answers.whole(question, text, start, start + len(marked)))] == answer


def test_spellings_dates_and_numbers():
    assert answers.form_of("the U.K.") == answers.form_of("UK")
    assert answers.form_of("-v") != answers.form_of("-V")
    assert (
        answers.date_in("May 3, 1901") == answers.date_in("3rd May 1901") < answers.date_in("1902")
    )
    assert (
        answers.number_in("1.5 million") > answers.number_in("900,000") > answers.number_in("six")
    )


@pytest.mark.parametrize(
    ("question", "cell"),
    [
        ("How heavy is Orla?", "48 kg"),
        ("What is the peak flow of Orla?", "120"),
        ("What is the flow of Orla?", "95"),
        ("What colour is Orla?", None),
        ("How heavy is Kessa?", None),
    ],
)
def test_a_cell_needs_its_row_and_its_column(question, cell):
    texts = (
        "Pump: Velm; Flow: 420; Weight: 310 kg",
        "Pump: Orla; Flow: 95; Peak flow: 120; Weight: 48 kg",
    )
    rows, idf = [Sentence(t, t, "", 1, form=ROW) for t in texts], dict.fromkeys(stems(question), 1)
    found = {lookups.cell_for(row, idf) for row in lookups.without_other_rows(rows, idf)}
    assert found == {cell}


def test_f1_is_squads():
    assert f1("The Harn Works.", ["x", "harn works"]) == 1 and f1(None, ["x"]) == f1("x", []) == 0
    assert f1("Mira Okafor", ["Okafor"]) == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.txt", "\ufeffWho built it, and when?\r\n\r\n  Is it  red?\r\n"),
        (
            "q.jsonl",
            '{"Question": "Who built it, and when?"}\n\n{"question": "Is it red?", "x": 1}\n',
        ),
        ("q.json", '[{"question": "Who built it, and when?"}, {"question": "Is it red?"}]'),
        ("q.csv", "Our list\n\nQUESTION;Note\nWho built it, and when?;\n;\nIs it red?;soon\n"),
    ],
)
def test_files_of_questions(tmp_path, name, text):
    (file := tmp_path / name).write_bytes(text.encode())
    assert [q.question for q in OpenQuestionFile(file)] == ["Who built it, and when?", "Is it red?"]


def test_answers_and_faults_in_a_file(tmp_path):
    file, faults = tmp_path / "q.csv", []
    file.write_text(
        "id,question,answers,supports\n1,A?,\"['x', 2]\",p1\n2,B?,,\n3,,x,\n4,C?,1901,\n"
    )
    found = [(q.id, q.answers, q.supports) for q in OpenQuestionFile(file, on_error=faults.append)]
    assert found == [("1", ["x", "2"], ["p1"]), ("2", [], []), ("4", ["1901"], [])]
    assert [str(fault).split(":")[1] for fault in faults] == ["4"]
    assert holds_open_questions(TextFile(file, "utf-8"))
    assert not holds_open_questions(TextFile(EXAMPLES / "science.jsonl", "utf-8"))
    file.write_text("query,note\nA?,x\n")
    with pytest.raises(InputError, match="`question` column"):
        OpenQuestionFile(file)


@pytest.mark.parametrize(
    ("question", "fitting", "other"),
    [
        ("How heavy is the pump?", "2004 kg", "2004"),
        ("How much does the pump weigh?", "48", "in 1987"),
        ("How much does the nut cost?", "two dollars", "one piece"),
        ("When is the report due?", "the first Friday", "the manager"),
        ("Who is the treasurer?", "chair Mira Okafor", "signs the Annual Report"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_noticed(question, fitting, other):
    assert answers.misfits(question, other) and not answers.misfits(question, fitting)


def test_a_flag_counts_in_its_own_entry():
    question, entry = "Which flag keeps the input?", "-k --keep: Keep the input, as -c does."
    assert [answers.defines_flag(question, a, entry) for a in ("-k", "--keep", "-c")] == [1, 1, 0]
    assert not answers.defines_flag("What does -k do?", "-k", entry)


@pytest.mark.parametrize("path", ["~/.toolrc", "$HOME/.config/tool.yml", "/etc/tool", "../tool"])
def test_a_span_takes_in_a_whole_path(path):
    text = f"It is in ({path}). Read and/or write it."
    start = text.index("tool")
    assert text[slice(*answers.whole("Where is it?", text, start, start + 4))] == path


@pytest.mark.parametrize(
    ("question", "foreign"),
    [
        ("Where is the config file of pnpm?", True),
        ("Where is the config file of Yarn?", True),
        ("Where is the config file of npm?", False),
        ("Where is the config file of devs?", False),
        ("Where is the config file of Windos?", False),
        ("Where is the config file in the US?", False),
        ("Where is the config file of Harn Works?", False),
    ],
)
def test_another_products_name_is_noticed(question, foreign):
    asked = Asked.of(question, Walk({}, [], {}, []))
    text = "On Windows, npm reads its config file here. Developers can move it."
    assert asked.is_foreign(text, "Harn Works") == foreign
