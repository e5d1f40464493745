"""Draws figures at random from PDFs, to check by eye how their tables' cells are stored.

python experiments/table_cells.py [--seed N] [--each N] FOLDER FILING.pdf...

Figures come from the text layer, so a table that the reader misses still counts. For each, FOLDER
gets its page with the figure ringed, and the stored statements of that page that hold it are
printed. Go down each file's list, skip the figures that are in no table's body, and stop at the
number that you want. The same seed gives the same figures with any version of kgstore.
"""

import random
import re
from pathlib import Path

import click
import pypdfium2
from PIL import ImageDraw

from kgstore.documents.reading import read

FIGURE = re.compile(r"(?<!\S)[$(-]*(\d[\d,]*(?:\.\d+)?)(?<!,)[)%]*(?!\S)")
SCALE = 2


@click.command()
@click.option("--seed", default=0)
@click.option("--each", default=30, help="Figures to draw from each file.")
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(seed: int, each: int, folder: Path, files: tuple[Path, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        stored = [s for passage in read(path, "utf-8", print) for s in passage.statements]
        document = pypdfium2.PdfDocument(path)
        texts = [page.get_textpage() for page in document]
        figures = [
            (page, match)
            for page, text in enumerate(texts)
            for match in FIGURE.finditer(text.get_text_range())
        ]
        random.Random(seed).shuffle(figures)
        for number, (page, match) in enumerate(figures[:each], 1):
            start = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(texts[page], match.start())
            picture = (shown := document[page]).render(scale=SCALE)
            to_pixels = picture.get_posconv(shown).to_bitmap
            first, last = (texts[page].get_charbox(start + n) for n in (0, len(match[0]) - 1))
            xs, ys = zip(to_pixels(*first[:2]), to_pixels(*last[2:]), strict=True)
            ring = min(xs) - 6, min(ys) - 6, max(xs) + 6, max(ys) + 6
            image = picture.to_pil()
            ImageDraw.Draw(image).rectangle(ring, outline="red", width=3)
            image.save(folder / f"{path.stem}-{number}.png")
            before = match.string[: match.start()].rpartition("\n")[2]
            print(f"{path.stem}-{number}, page {page + 1}: {before[-100:]}«{match[0]}»")
            holds = re.compile(rf"(?<![\d.,]){re.escape(match[1])}(?![.,]?\d)").search
            for statement in stored:
                if statement.page == page + 1 and holds(statement.text):
                    print(f"    {statement.text}")


if __name__ == "__main__":
    main()
