"""Reading files into passages: beside an earlier checkout, and at ten times the size.

python benchmarks/reading_documents.py FOLDER CHECKOUT [RECORDS]

CHECKOUT has its own .venv. Each format is then read with 2,000 records, unless told otherwise,
and with ten times as many. Times are CPU seconds, with the parser's process. Needs the dev extra,
and Linux.
"""

import json
import subprocess
import sys
import tempfile
import zipfile
from email.message import EmailMessage
from pathlib import Path

from harness import ROOT, cpu

# The first file only loads the libraries. Prints seconds, and MB beyond what that one needed.
READ = """
import json, sys, psutil
from pathlib import Path
from kgstore.core.errors import InputError
from kgstore.documents.reading import read

def used():
    family = [psutil.Process(), *psutil.Process().children()]
    peaks = [Path(f"/proc/{p.pid}/status").read_text().split("VmHWM:")[1] for p in family]
    seconds = sum(sum(p.cpu_times()[:4]) for p in family)
    return seconds, sum(int(peak.split()[0]) for peak in peaks) / 1000

def load(names):
    for name in filter(None, names):
        try:
            sum(1 for _ in read(Path(name), "utf-8", lambda _: None))
        except InputError as error:
            print(error, file=sys.stderr)

load(sys.argv[1:2])
before = used()
load(sys.argv[2:])
print(json.dumps([after - start for start, after in zip(before, used())]))
"""
PER_PAGE = 20
SUFFIXES = ".txt .jsonl .md .mdx .rst .html .epub .docx .pptx .pdf .csv .xlsx .eml"


def measured(python: object, checkout: Path, warming: object, *files: Path) -> list[float]:
    command = [str(python), "-c", READ, str(warming), *map(str, files)]
    return json.loads(subprocess.check_output(command, cwd=checkout))


def write(path: Path, count: int) -> Path:
    import docx
    import openpyxl
    import pptx
    from reportlab.pdfgen.canvas import Canvas

    lines = [f"Pump {n} moves {n * 7 % 900} litres a minute. It needs oil." for n in range(count)]
    pages = [lines[at : at + PER_PAGE] for at in range(0, count, PER_PAGE)]
    rows = [["Pump", "Flow", "Town"], *([f"P{n}", n * 7 % 900, "Ely"] for n in range(count))]
    html = "".join(f"<p>{line}</p>\n" for line in lines)
    table = "".join(",".join(map(str, row)) + "\n" for row in rows)
    match path.suffix:
        case ".docx":
            document = docx.Document()
            last = document.add_paragraph()
            for line in lines:
                last.insert_paragraph_before(line)._p.style = "ListNumber"
            document.save(path)
        case ".pptx":
            deck = pptx.Presentation()
            for page in pages:
                deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "\n".join(page)
            deck.save(path)
        case ".xlsx":
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        case ".pdf":
            canvas = Canvas(str(path))
            for page in pages:
                for index, line in enumerate(page):
                    canvas.drawString(72, 600 - 14 * index, line)
                canvas.showPage()
            canvas.save()
        case ".epub":
            item = '<item id="a" href="a.html" media-type="text/html"/><itemref idref="a"/>'
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("META-INF/container.xml", '<rootfile full-path="p.opf"/>')
                archive.writestr("p.opf", f"<package>{item}</package>")
                archive.writestr("a.html", html)
        case ".eml":
            message = EmailMessage()
            message.set_content(html, subtype="html")
            message.add_attachment(table, subtype="csv", filename="pumps.csv")
            path.write_bytes(bytes(message))
        case other:
            records = "".join(json.dumps({"text": line}) + "\n" for line in lines)
            texts = {".html": html, ".csv": table, ".jsonl": records}
            path.write_text(texts.get(other, "\n\n".join(lines)), "utf-8")
    return path


def main(folder: str, checkout: str, records: str = "2000") -> None:
    files = sorted(path.resolve() for path in Path(folder).rglob("*") if path.is_file())
    other = Path(checkout).resolve()
    old, _ = measured(other / ".venv/bin/python", other, "", *files)
    new, _ = measured(sys.executable, ROOT, "", *files)
    print(f"{cpu()}: {new:.1f} s, and {old:.1f} s in {other.name}: {new / old:.2f}x", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for suffix in SUFFIXES.split():
            warming, *sizes = (
                write(Path(scratch, f"{count}{suffix}"), count)
                for count in (PER_PAGE, int(records), 10 * int(records))
            )
            (time, memory), (time_10, memory_10) = (
                measured(sys.executable, ROOT, warming, path) for path in sizes
            )
            print(
                f"{suffix:6} {time:5.2f} s, {memory:4.0f} MB; at ten times the size "
                f"{time_10:5.2f} s ({time_10 / max(time, 0.01):4.1f}x), {memory_10:4.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
