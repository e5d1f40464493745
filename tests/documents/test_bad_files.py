import zipfile

import openpyxl
import psutil
import pypdfium2
import pytest

from kgstore.core.errors import InputError
from kgstore.documents import limits, worker
from kgstore.documents.reading import read


def load(path):
    return list(read(path, "utf-8", pytest.fail))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7 cut off", "is damaged"),
        ("a.epub", b"PK\3\4 cut off", "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "unknown type. Save it as .xlsx"),
        ("a.csv", b"PK\3\4\0", "is not text"),
        ("a.csv", b",,\n\n", "no text"),
        ("a.eml", b"Dear all, hello.", "no e-mail message"),
        ("a.rtf", b"{\\rtf1 Hello}", "unknown type. Save it as .docx"),
        ("a.bin", b"\0" * 9, "unknown type"),
        ("a.md", "Café".encode("cp1252"), "--encoding"),
        ("a.txt", b"", "no text"),
        ("a.html", b"<script>draw()</script>", "no text"),
    ],
)
def test_the_cause_is_named(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        load(path)


def test_limits(tmp_path):
    with (big := tmp_path / "a.html").open("wb") as file:
        file.truncate(limits.MARKUP_BYTES + 1)
    with zipfile.ZipFile(
        bomb := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, True, 1
    ) as archive:
        archive.writestr("word/document.xml", bytes(limits.UNPACKED_MARKUP_BYTES + 1))
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(limits.PAGES + 1):
            document.new_page(9, 9).close()
        document.save(long := tmp_path / "a.pdf")
    for path, limit in (big, "20 MB"), (bomb, "100 MB"), (long, "5,000"):
        with pytest.raises(InputError, match=f"the limit is {limit}"):
            load(path)


def test_limits_of_tables_and_mail(tmp_path):
    for name, size in ("a.tsv", limits.MARKUP_BYTES), ("a.eml", limits.MAIL_BYTES):
        with (tmp_path / name).open("wb") as file:
            file.truncate(size + 1)
    (tmp_path / "a.csv").write_text(("a," * 1000 + "\n") * 1000)
    head = "Content-Type: multipart/mixed; boundary=b\n\n"
    (tmp_path / "b.eml").write_text(head + "--b\n\nHi\n" * (limits.MAIL_PARTS + 1))
    (book := openpyxl.Workbook()).active.merged_cells.add("A1:XFD1048576")
    book.save(tmp_path / "a.xlsx")
    for name, limit in {
        "a.tsv": "20 MB",
        "a.eml": "50 MB",
        "b.eml": "1,000",
        "a.csv": "1,000,000",
        "a.xlsx": "1,000,000",
    }.items():
        with pytest.raises(InputError, match=f"the limit is {limit}"):
            load(tmp_path / name)


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "cause"), [("kill", "crashed"), ("suspend", "stalled")])
def test_a_crash_or_a_hang_costs_only_that_file(tmp_path, monkeypatch, fault, cause):
    (path := tmp_path / "a.md").write_text("Pumps move water.")
    doomed = worker._Worker()
    getattr(psutil.Process(doomed.process.pid), fault)()
    if fault == "kill":  # its end is noticed before it is given the file
        doomed.replies.put(doomed.replies.get(timeout=60))
    with monkeypatch.context() as patch, pytest.raises(InputError, match=cause):
        patch.setattr(worker, "_take", lambda: doomed)
        patch.setattr(limits, "STALL_SECONDS", 1)
        load(path)
    assert doomed.process.poll() is not None
    assert load(path)[0].statements[0].text == "Pumps move water."
