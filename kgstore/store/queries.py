"""Loading the Cypher files."""

from functools import cache
from importlib.resources import files


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher."""
    return files("kgstore.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def statements(name: str) -> list[str]:
    return [statement for statement in cypher(name).split(";\n") if statement.strip()]
