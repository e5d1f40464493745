"""An assistant, through the official MCP client; LangChain and LlamaIndex; and a real notebook."""

import asyncio
import json
import re
import socket
from contextlib import asynccontextmanager
from pathlib import Path

import nbformat
from lxml import html
from mcp import Client, StdioServerParameters
from nbclient import NotebookClient

from kgstore.service.paging import PAGE_CHARACTERS

import exported
from conftest import EXAMPLES, ROOT, cli, cli_json, snapshot
from serving import CHAIR

COUNTING = "MATCH (d:Document) RETURN count(d) AS n"


def printed_entry(*options):
    return json.loads(cli("mcp", "--print-config", *options).stdout)["mcpServers"]["kgstore"]


@asynccontextmanager
async def assistant(entry, monkeypatch):
    """The server gets no variable but those of the entry."""
    monkeypatch.setattr("mcp.client.stdio.get_default_environment", dict)
    async with Client(StdioServerParameters(**entry, cwd="/")) as client:
        yield Tools(client)


class Tools:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert len(result.content[0].text) < 1.1 * PAGE_CHARACTERS
        return result.structured_content

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def all_pages(self, tool, rows, **arguments):
        pages = [await self.call(tool, **arguments)]
        while offset := pages[-1]["next_offset"]:
            pages.append(await self.call(tool, **arguments, offset=offset))
        assert len(pages) > 1
        return [row for page in pages for row in page[rows]]


def test_an_assistant_asks_reads_and_queries(database, monkeypatch, tmp_path):
    cli("corpus", "add", EXAMPLES / "plant")
    log = tmp_path / "log.md"
    log.write_text("".join(f"# Day {n}\n\nThe gauge showed {n} bar.\n\n" for n in range(250)))
    cli("corpus", "add", log, "--corpus", "log", "--meta", "team=ops", "--meta", "date=2024-05")

    async def talk():
        async with assistant(printed_entry(), monkeypatch) as tools:
            await ask_and_search(tools)
            before = snapshot(database)
            await read(tools)
            assert snapshot(database) == before
            hints = {t.name: t.annotations for t in (await tools.client.list_tools()).tools}
            extracting = {name for name, hint in hints.items() if not hint.read_only_hint}
            assert extracting == {"ask", "search", "timeline"}

    async def ask_and_search(tools):
        await tools.call("ask", question=CHAIR, store=False)
        assert cli_json("list") == []
        reply = await tools.call("ask", question=CHAIR)
        assert [reply] == cli_json("ask", CHAIR) and reply["answer"] == "Mira Okafor"
        cited = reply["citations"][-1]
        section = await tools.call(
            "section", **{n: cited[n] for n in ("source", "heading", "line")}
        )
        assert section["heading"] == cited["heading"] and section["next_offset"] is None
        assert "Mira Okafor chairs" in section["passages"][0]["text"]

        timeline = await tools.call("timeline", name="mira okafor", source="suppliers.md")
        assert "Mira Okafor chairs" in timeline["rows"][0]["quote"]

        assert len((await tools.call("search", question=CHAIR, top=1))["passages"]) == 1
        history = [{"role": "user", "text": "Where is Tessel Engineering?"}]
        follow_up = await tools.call("search", question="Who chairs it?", history=history)
        assert "Anton Weiss" in follow_up["passages"][0]["text"]
        filters = {"source": "pumps.md", "where": {"team": "ops"}}
        filtered = await tools.client.call_tool("ask", {"question": CHAIR, **filters})
        as_json, in_words = (part.text for part in filtered.content)
        assert json.loads(as_json)["outcome"] == "none"
        assert in_words.startswith("No document matches the filter: source pumps.md, team=ops")
        assert "no corpus called" in await tools.refusal("search", question=CHAIR, corpus="none")
        assert "no sure date" in await tools.refusal("ask", question=CHAIR, until="soon")

    async def read(tools):
        assert "Bergen" in str((await tools.call("entities", name="harn works"))["rows"])
        assert (await tools.call("entities", corpus="log"))["rows"] == []  # it extracts nothing
        assert (await tools.call("corpora"))["rows"] == cli_json("corpus", "list")
        for filters, names in [
            ({}, ["plant/pumps.md", "plant/suppliers.md"]),
            ({"source": "pump*"}, ["plant/pumps.md"]),
            ({"where": {"team": "ops"}}, []),
            ({"corpus": "log", "where": {"team": "ops"}, "since": 2024}, ["log.md"]),
            ({"corpus": "log", "until": "2024-04"}, []),
        ]:
            listed = await tools.call("documents", **filters)
            assert [document["name"] for document in listed["documents"]] == names

        place = {"source": "log.md", "corpus": "log"}
        headings = await tools.all_pages("outline", "headings", **place)
        passages = await tools.all_pages("document", "passages", **place)
        days = [f"Day {n}" for n in range(250)]
        assert [h["heading"] for h in headings] == [p["heading"] for p in passages] == days
        assert passages[200] in (await tools.call("document", **place, line=803))["passages"]
        assert (await tools.call("section", **place, heading=7))["passages"] == [passages[7]]
        assert "no section" in await tools.refusal("section", **place, heading="Day 999")

        assert (await tools.call("query", query=COUNTING))["rows"] == [{"n": 3}]
        rows = await tools.all_pages("query", "rows", query="UNWIND range(0, 2999) AS n RETURN n")
        assert [row["n"] for row in rows] == list(range(3000))
        assert "cut_short" in (await tools.call("query", query="RETURN range(0, 9999)"))["rows"][0]
        assert "read-only" in await tools.refusal("query", query="MATCH (n) DETACH DELETE n")

    asyncio.run(talk())


def test_it_starts_without_neo4j_and_prints_no_password(database, monkeypatch):
    login = database.login
    monkeypatch.setenv("NEO4J_URI", login.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", login.password)
    monkeypatch.setenv("OPENAI_API_KEY", "needed-only-with-llm")
    entry = printed_entry("--corpus", "plant")
    secrets = Path(entry["args"][-1])
    assert login.password not in str(entry) and secrets.stat().st_mode & 0o077 == 0
    assert json.loads(secrets.read_text())["NEO4J_PASSWORD"] == login.password
    assert "OPENAI" not in str(entry) + secrets.read_text()

    async def talk(away):
        async with assistant(entry, monkeypatch) as tools:
            assert (await tools.call("corpora"))["rows"] == []
            assert "--allow-query" in await tools.refusal("query", query=COUNTING)
        entry["env"]["NEO4J_URI"] = f"bolt://127.0.0.1:{away.getsockname()[1]}"
        async with assistant(entry, monkeypatch) as tools:
            assert (await tools.client.list_tools()).tools
            assert "NEO4J_URI" in await tools.refusal("corpora")

    with socket.socket() as away:  # it holds a port, and takes no connection
        away.bind(("127.0.0.1", 0))
        asyncio.run(talk(away))


def test_the_retrievers_of_the_docs_run_and_reach_no_network(database, monkeypatch, capsys):
    cli("corpus", "add", EXAMPLES / "plant", "--corpus", "plant")
    cli("search", CHAIR, "--corpus", "plant")  # which may download a model
    hosts, look_up = set(), socket.getaddrinfo

    def only_loopback(host, *rest, **more):
        hosts.add(host)
        assert host == "127.0.0.1"
        return look_up(host, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    page = (ROOT / "docs/assistants.md").read_text()
    for program in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(program, {})
    printed = capsys.readouterr().out
    assert printed.count("plant/pumps.md The Velm pump was built by Harn Works") == 2
    assert hosts == {"127.0.0.1"}


def test_results_display_in_a_notebook(database):
    cli("import", exported.FIXTURE)
    cli("corpus", "add", EXAMPLES / "plant", "--corpus", "plant")
    expected = {
        f"store.ask({CHAIR!r})": "“Mira Okafor chairs Harn Works.” plant/suppliers.md:5",
        "store.ask('Who is <b>Kessa</b>?', source='x')": "<b>Kessa</b>? No document matches",
        "store.explain(store.graphs()[0].id)": "No document matches",
        f"store.search({CHAIR!r})": "plant/pumps.md:5 Pumps > The Velm pump",
        "store.explain('soup')": "ahead of",
        "store.explain('soup').result": "%",
    }
    start = "from kgstore import *\nstore = KGStore(BuildOptions(corpus='plant'))"
    cells = [nbformat.v4.new_code_cell(source) for source in (start, *expected)]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=300).execute()
    for cell, text in zip(notebook.cells[1:], expected.values(), strict=True):
        (shown,) = (out.data["text/html"] for out in cell.outputs if "execution_count" in out)
        assert text in " ".join(html.fromstring(shown).text_content().split())
