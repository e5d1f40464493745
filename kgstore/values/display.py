"""Results as a notebook shows them."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kgstore.core.safe_text import visible

if TYPE_CHECKING:
    import jinja2


def html(macro: str, value: object) -> str:
    return str(getattr(template(Path(__file__).with_name("display.html")).module, macro)(value))


@cache
def template(file: Path) -> "jinja2.Template":
    """In which users' text stays text."""
    import jinja2

    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # What a macro gives is a subclass of str, and has been through here already.
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    return environment.from_string(file.read_text(encoding="utf-8"))
