"""The docs' examples run, and the docs leave nothing out.

Blocks marked `console` need data or programs that tests do not have: their options are checked.
"""

import re
import shlex
from dataclasses import fields

import click
import pytest
from kgstore.cli.main import main

from kgstore import (
    Choice,
    Citation,
    Evaluation,
    Hit,
    KGStore,
    OpenEvaluation,
    Path,
    Reply,
    Result,
    Step,
)
from kgstore.analysis.named_queries import named_queries
from kgstore.service.routes import outside
from kgstore.service.server import ROUTERS

from conftest import EXAMPLES, ROOT, cli, cli_json, raw

FIRST, LAST = ROOT / "docs/analysis.md", ROOT / "docs/store.md"  # one builds, one restarts Neo4j
PAGES = [FIRST, *sorted({ROOT / "README.md", *ROOT.glob("docs/*.md")} - {FIRST, LAST}), LAST]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page, language):
    lines = "".join(blocks(page, language)).replace("\\\n", "").splitlines()
    found = (re.fullmatch(r"(?:\$ )?kgstore (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def all_commands(group=main, prefix="kgstore"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from all_commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def unmentioned(page, names):
    text = (ROOT / page).read_text()
    return [name for name in names if f"`{name}`" not in text]


def test_the_examples_run_and_the_graph_is_documented(database, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    for page in PAGES:
        for arguments in commands(page, "sh"):
            cli(*arguments)
        for query in blocks(page, "cypher"):
            assert cli_json("query", query), query
        for program in blocks(page, "python"):
            exec(program, {})
        for record in blocks(page, "json"):
            cli("build", input=record)
        if page == FIRST:
            assert undocumented(database) == []


def undocumented(database):
    rows = raw(
        database,
        "MATCH (n) RETURN DISTINCT labels(n)[0] AS name, keys(n) AS keys "
        "UNION MATCH ()-[r]->() RETURN DISTINCT type(r) AS name, keys(r) AS keys",
    )
    assert len({row["name"] for row in rows}) > 30
    table = [line for line in (ROOT / "docs/graph.md").read_text().splitlines() if line[:1] == "|"]
    return [
        (row["name"], key)
        for row in rows
        for key in (row["name"], *row["keys"])
        if key != "kg_key" and not key.startswith("search_")
        if not any(
            f"`{row['name']}`" in line.split("|")[1] and f"`{key}`" in line for line in table
        )
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    for arguments in commands(page, "console"):
        line = " ".join(["kgstore", *arguments, ""])
        (command,) = (command for name, command in all_commands() if line.startswith(name + " "))
        known = {option for parameter in command.params for option in parameter.opts}
        assert {argument for argument in arguments if argument.startswith("-")} <= known


def test_nothing_public_is_undocumented():
    names = [name for name, _ in all_commands()]
    names += [
        field.name for kind in (Result, Choice, Path, Step, Evaluation) for field in fields(kind)
    ]
    names += [name for name in dir(KGStore) if name[0] != "_" and name != "evaluate"]
    assert unmentioned("docs/commands.md", names) == []
    names = [
        field.name for kind in (Reply, Hit, Citation, OpenEvaluation) for field in fields(kind)
    ]
    assert unmentioned("docs/asking.md", names) == []
    assert unmentioned("docs/analysis.md", named_queries()) == []
    routes = [
        f"{method} {prefix}{route.path_format}"
        for prefix, routers in (("", [outside.router]), ("/v1", ROUTERS))
        for router in routers
        for route in router.routes
        for method in route.methods
    ]
    assert unmentioned("docs/service.md", routes) == ["GET /"]
    source = "".join(path.read_text() for path in ROOT.glob("kgstore/**/*.py"))
    variables = set(re.findall(r'"((?:KGSTORE|NEO4J|ELASTICSEARCH)_[A-Z0-9_]+)"', source))
    assert unmentioned("docs/store.md", variables - {"NEO4J_HOME", "NEO4J_CONF"}) == []
