"""An assistant, through the official MCP client; and a real notebook."""

import asyncio
import json
import os

import nbformat
from lxml import html
from mcp import Client, StdioServerParameters
from nbclient import NotebookClient

import exported
from conftest import EXAMPLES, KGSTORE, cli, cli_json
from serving import CHAIR


def call_tools(calls, **environment):
    async def talk():
        server = StdioServerParameters(command=KGSTORE, args=["mcp"], env=os.environ | environment)
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == [
                "ask",
                "search",
                "entities",
                "corpora",
                "query",
            ]
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(talk())


def test_an_assistant_asks_searches_and_queries(database):
    cli("corpus", "add", EXAMPLES / "plant")
    counting = ("query", {"query": "MATCH (d:Document) RETURN count(d) AS n"})
    history = [{"role": "user", "text": "Where is Tessel Engineering?"}]
    *good, write, missing, follow_up, filtered, undated = call_tools(
        [
            ("ask", {"question": CHAIR}),
            ("search", {"question": CHAIR, "top": 1}),
            ("entities", {"name": "harn works"}),
            ("corpora", {}),
            counting,
            ("query", {"query": "MATCH (n) DETACH DELETE n"}),
            ("search", {"question": CHAIR, "corpus": "none"}),
            ("search", {"question": "Who chairs it?", "history": history}),
            ("ask", {"question": CHAIR, "source": "pumps.md", "where": {"team": "ops"}}),
            ("ask", {"question": CHAIR, "until": "soon"}),
        ]
    )
    reply, found, entity, corpora, count = (result.structured_content for result in good)
    assert [reply] == cli_json("ask", CHAIR) and reply["answer"] == "Mira Okafor"
    assert len(found["passages"]) == 1 and "Bergen" in str(entity["rows"])
    assert corpora["rows"] == cli_json("corpus", "list") and count["rows"] == [{"n": 2}]
    assert write.is_error and "read-only" in write.content[0].text
    assert missing.is_error and "no corpus called" in missing.content[0].text
    assert "Anton Weiss" in follow_up.structured_content["passages"][0]["text"]
    as_json, in_words = (part.text for part in filtered.content)
    assert json.loads(as_json)["outcome"] == "none"
    assert in_words.startswith("No document matches the filter: source pumps.md, team=ops")
    assert undated.is_error and "no sure date" in undated.content[0].text

    login = database.login
    (refusal,) = call_tools([counting], NEO4J_URI=login.uri, NEO4J_PASSWORD=login.password)
    assert refusal.is_error and "--allow-query" in refusal.content[0].text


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
