import re
from email.message import EmailMessage
from pathlib import Path

from kgstore.documents import limits
from kgstore.documents.reading import read
from kgstore.values.documents import Field

CASES = Path(__file__).with_name("cases")


def message(subject, text, **options):
    made = EmailMessage()
    made["Subject"] = subject
    made.set_content(text, **options)
    return made


def placed(folder, content):
    (path := folder / "a.eml").write_bytes(bytes(content))
    passages = list(read(path, "utf-8", (notes := []).append))
    return [(p.heading, s.text) for p in passages for s in p.statements], notes


def test_headers_are_fields_and_text():
    first = next(read(CASES / "email.eml", "utf-8", print))
    assert first.title == "Delivery of the new ovens"
    assert first.fields == (
        Field("subject", "Delivery of the new ovens", "header"),
        Field("from", "Renée Calloway <renee@example.com>", "header"),
        Field("to", "Team <team@example.com>", "header"),
        Field("date", "2026-03-03T10:12:00+00:00", "header"),
    )
    assert first.statements[1].text == "From: Renée Calloway <renee@example.com>"


def test_one_form_of_the_body_and_each_attachment(tmp_path):
    mail = message("Rent", "The plain form.")
    page = '<meta charset="koi8-r"><p>Пётр pays.</p><p style="display:none">Preview</p>'
    mail.add_alternative(page, subtype="html", charset="koi8-r", cte="base64")
    for name, content in {
        "rates.CSV": b"Room,Rate\nLoft,9",
        "../plan.docx": (CASES / "word-ruby.docx").read_bytes(),
        "logo.png": b"\x89PNG",
        "torn.xlsx": b"PK\3\4",
    }.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    mail.add_attachment(message("Keys", "Zoë has them.", charset="latin-1"))
    found, notes = placed(tmp_path, mail)
    host = "Our host at the factory is Ms Kurobane, who manages exports."
    assert found == [
        ("", "Subject: Rent"),
        ("", "Пётр pays."),
        ("Attachment: rates.CSV", "Room: Loft; Rate: 9"),
        ("Attachment: ../plan.docx > Visit to the supplier", host),
        ("Attachment: unnamed", "Subject: Keys"),
        ("Attachment: unnamed", "Zoë has them."),
    ]
    assert len(notes) == 2 and "a.eml: logo.png is of an unknown type" in notes[0]
    assert "a.eml: torn.xlsx is damaged" in notes[1]


def test_flowed_and_quoted_lines_in_no_stated_charset(tmp_path):
    content = "From: a@example.com\r\nContent-Type: text/plain; format=flowed\r\n\r\n"
    content += "> Is the café in \r\n> Ely open?\r\n\r\nIt is.\r\n"
    found, notes = placed(tmp_path, content.encode())
    assert ([text for _, text in found[1:]], notes) == (["Is the café in Ely open?", "It is."], [])


def test_messages_nest_to_a_limit(tmp_path):
    mail = message("Deep", "The core.")
    for _ in range(limits.NESTED_FILES + 1):
        inner, mail = mail, message("Fwd", "See below.")
        mail.add_attachment(inner)
    found, notes = placed(tmp_path, mail)
    assert "The core." not in dict(map(reversed, found)) and "files deep" in notes[-1]


def test_lines_padded_with_spaces(tmp_path):
    clean = (CASES / "email.eml").read_bytes()
    assert placed(tmp_path, re.sub(rb"(?<=\S)(?=\r?\n)", b"  ", clean)) == placed(tmp_path, clean)
