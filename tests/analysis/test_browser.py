"""Neo4j Browser and the explanation page, in headless Chromium."""

from itertools import combinations

from kgstore.asking import solver
from kgstore.runtime.style import NODES

import exported
from conftest import EXAMPLES, cli, cli_json, write_lines

pytest_plugins = ["chromium"]


def log_in_and_run(page, link, password):
    page.goto(link)
    page.get_by_test_id("password").fill(password)
    page.get_by_test_id("connect").click()
    page.get_by_text("node.Inference {").wait_for()  # the style, which the server sends on login
    page.get_by_test_id("editor-Run").first.click()
    page.locator("g.node").first.wait_for()


def test_browser_draws_the_questions_graph_in_kgstores_style(database, page):
    cli("import", exported.FIXTURE)
    result = cli("browse", "soup", "--no-open")
    assert "password" in result.stderr
    log_in_and_run(page, result.stdout.strip(), database.login.password)
    fills = page.locator("g.node circle.b-outline").evaluate_all(
        "c => c.map(e => e.getAttribute('fill'))"
    )
    assert len(fills) >= 9
    assert {fill.upper() for fill in fills} == {
        NODES[n][0] for n in ("Context", "Inference", "Answer")
    }
    assert "grateful" in "".join(page.locator("g.node").all_text_contents())
    captions = [text.strip() for text in page.locator("g.relationship").all_text_contents()]
    assert {caption[0] for caption in captions if caption} == {"-", "X", "O"}  # scores, relations
    assert all("127.0.0.1" in url for url in page.fetched if url.startswith("http"))


def explained(page, id, folder):
    """Opens the question's page, and checks what must hold for any."""
    cli("explain", id, "--html", path := folder / "page.html")
    page.goto(path.as_uri())
    assert set(page.fetched) <= {path.as_uri()} and not page.locator("script, img").count()
    boxes = [button.bounding_box() for button in page.locator("button").all()]
    for a, b in combinations(boxes, 2):
        sides = (("x", "width"), ("y", "height"))
        assert any(a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in sides)
    return path


def test_the_page_draws_both_kinds_of_graph(database, page, tmp_path):
    cli("import", exported.FIXTURE)
    assert explained(page, "soup", tmp_path).stat().st_size < 50_000
    assert page.locator("button.Inference").count() == 9
    assert "grateful" in page.locator("button.Answer.chosen").inner_text()
    assert "towards B" in page.locator("button.Inference").first.inner_text()
    page.locator("button.Inference").first.click()
    assert "logp" in page.locator(":popover-open").inner_text()

    explained(page, "roots", tmp_path)
    assert page.locator("button.Hypothesis").count() == 3
    page.locator("button.Sentence", has_text="Roots absorb water and minerals").click()
    assert "corpus/life.txt" in page.locator(":popover-open").inner_text()
    assert "odd one out" not in page.locator("body").inner_text()


def test_the_page_of_a_large_graph_keeps_text_as_text(database, page, small, tmp_path):
    markup = "</style></button><img src=x onerror=\"document.title='changed'\">"
    context = f"Ana wrote {markup} \u202e" + " and more" * 60
    record = {"id": "odd", "context": context, "question": "Why?", "choices": [markup, "b"]}
    file = write_lines(tmp_path / "q.jsonl", [record])
    cli("build", file, *small, "--preset", "paper", "--hops", 2)
    explained(page, "odd", tmp_path)
    assert page.title() == "kgstore: odd" and markup in page.locator("h1").inner_text()
    assert 20 <= page.locator("button.Inference").count() <= 40
    page.locator("button.Context").click()
    assert context.replace("\u202e", "\\u202e") in page.locator(":popover-open").inner_text()


def test_an_open_question_is_explained_whatever_its_outcome(database, page, tmp_path, monkeypatch):
    cli("corpus", "add", EXAMPLES / "team")
    (steps,) = cli_json("ask", "how do i drain the velm pump", "--source", "manual-2025")
    explained(page, steps["id"], tmp_path)
    assert page.locator("button.Reading", has_text="block").count() == 1
    assert page.locator("button.Sentence", has_text="Wait until the gauge").count() == 1

    build = solver.build
    monkeypatch.setattr(solver, "build", lambda *given: build(*given)._replace(readings=[]))
    for options, words in [
        (("--source", "handbook"), "Everyone gets 28 days of paid holiday"),
        (("--source", "absent"), "No document matches"),
    ]:
        (reply,) = cli_json("ask", "How many days of paid holiday do I get?", *options)
        assert cli_json("explain", reply["id"])[0]["reply"] == reply
        explained(page, reply["id"], tmp_path)
        for shown in (page.inner_text("body"), cli("explain", reply["id"]).stdout):
            assert words in shown and "ahead of" not in shown


def test_browser_opens_on_the_main_entities_in_the_colours_of_their_types(database, page):
    cli("corpus", "add", EXAMPLES / "cooperative")
    cli("corpus", "extract")
    log_in_and_run(page, cli("browse", "--no-open").stdout.strip(), database.login.password)
    fills = page.locator("g.node circle.b-outline").evaluate_all(
        "c => c.map(e => e.getAttribute('fill'))"
    )
    labels = ("PersonEntity", "OrganisationEntity", "PlaceEntity", "Sentence")
    assert {fill.upper() for fill in fills} == {NODES[label][0] for label in labels}
