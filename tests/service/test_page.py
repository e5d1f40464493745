"""The page, in headless Chromium, against a real service. The tests share both, and two corpora:
`default` keeps its documents, so that its stored answers serve again, and uploads go to `other`."""

import json
import re
import threading
from contextlib import ExitStack
from io import BytesIO
from urllib.parse import quote, urlsplit

import pytest
from chromium import launched
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas
from visitor import SIZES, Visitor

from kgstore import OpenQuestionFile, Tokens

import outcomes
from chat_server import chat_server, failing, saying
from conftest import EXAMPLES, raw
from serving import CHAIR, Caller, serving

BUILT = "The Velm pump was built by Harn Works in 1987."
DRAIN, ROME = "how do i drian the velm pump", "When did the Roman Empire fall?"
GATE = "The north gate opens at 6 am."
MARKUP = "<img src=x onerror=alert(1)>"
SCRIPT = "<p>The Zed valve is red.</p><script>localStorage.setItem('ran', 'yes')</script>"
FILES = ["plant/pumps.md", "plant/suppliers.md", "team/manual-2025/care.md"]
FILES += ["team/handbook/expenses.md", "cooperative/2025-02-minutes.md"]
WRITTEN = {
    "backup.md": "# Backups\n\nTo back up the controller, run:\n\n"
    "```\nctl dump | gzip > a.gz\nctl list | sort\n```\n",
    "claims.md": "# Claims\n\n"
    + "".join(
        f"## {day} May 2024\n\nCalder Insurance Ltd paid {day} claims.\n\n" for day in range(2, 14)
    ),
    "stock.csv": "Part,Shelf,Count\n" + "".join(f"Bolt M{n},{n},{7 * n}\n" for n in range(30)),
    f"{MARKUP}.txt": f"The Yew sensor {MARKUP} is blue.",
    "valve.html": SCRIPT,
}


def pdf(*pages):
    canvas = Canvas(out := BytesIO(), pagesize=(600, 400))
    for text in pages:
        canvas.drawString(60, 300, text)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


@pytest.fixture(scope="module")
def database(shared):
    return shared


@pytest.fixture(scope="module")
def running():
    """The service, as `api`. Closing it has the next test start another."""
    with ExitStack() as stack:
        stack.api = None
        yield stack


@pytest.fixture
def api(running, database, tiny, tiny_judge):
    if not running.api:
        models = ("--reader", "none", "--model", tiny, "--judge", tiny_judge)
        running.api = api = running.enter_context(serving(*models))
        running.callback(setattr, running, "api", None)
        api.upload("gate.txt", GATE, corpus="other")
        api.upload("site.pdf", pdf("The site has one crane.", "The Kestrel crane lifts 12 tonnes."))
        for file in (EXAMPLES / name for name in FILES):
            api.upload(file.name, file.read_bytes())
        for name, text in WRITTEN.items():
            api.upload(quote(name), text)
        assert {found["state"] for found in api.settled().values()} == {"indexed"}
    return running.api


@pytest.fixture(scope="module")
def browser():
    with launched() as opened:
        yield opened


@pytest.fixture
def visit(api, browser, request):
    """Gives a new person at the page, who has these rights and a history of their own."""
    tokens, visitors = Tokens(), []

    def arrive(corpus=None, *, link=None, phone=False, **rights):
        size = SIZES["phone" if phone else "desktop"]
        visitor = Visitor(browser.new_page(viewport=size, has_touch=phone, is_mobile=phone))
        visitor.name = f"{request.node.name[5:17]} {len(visitors)}"
        visitor.api = Caller(api.url, tokens.create(visitor.name, **rights))
        visitors.append(visitor)
        visitor.page.goto(link or f"{api.url}/#login={visitor.api.token}")
        if not link:
            expect(visitor.question).to_be_visible()
        if corpus:
            visitor.choose(corpus)
        return visitor

    yield arrive
    for visitor in visitors:
        visitor.page.close()
        visitor.api.close()
        tokens.revoke(visitor.name)
    for visitor in visitors:
        assert visitor.crashes == []
        assert all(each.url.removeprefix("blob:").startswith(api.url) for each in visitor.responses)


def original(api, name, corpus="other"):
    return api.get(f"/v1/documents/{name}/original", params={"corpus": corpus}).text


def colour(locator):
    return locator.evaluate("(e) => getComputedStyle(e).backgroundColor")


# Getting in


def test_the_link_works_once_and_logging_out_ends_the_login(api, visit):
    owner = visit(link=api.link)
    page = owner.page
    expect(owner.question).to_be_focused()
    expect(page.get_by_text("Answers come from the 11 documents in default")).to_be_visible()
    assert "login" not in page.url
    owner.look("welcome")
    owner.press("New corpus")
    page.keyboard.type("<i>new")
    owner.look("new-corpus")
    page.keyboard.press("Enter")
    expect(page.locator("#documents-list")).to_have_text("No documents yet.")
    owner.go("Ask")
    expect(owner.ask(CHAIR).get_by_role("alert")).to_contain_text("no documents yet")
    owner.choose("default")

    token = page.evaluate("localStorage.getItem('kgstore-token')")
    with page.expect_event("load"):
        owner.press("Log out")
    expect(page.get_by_label("Token")).to_be_focused()
    with Caller(api.url, token) as left:
        assert left.get("/v1/me").status_code == 401
    page.goto(api.link)
    expect(page.get_by_role("alert").filter(has_text="used up")).to_be_visible()
    owner.look("login")
    page.get_by_label("Token").fill(api.token)
    page.keyboard.press("Enter")
    expect(owner.question).to_be_focused()


def test_a_token_sees_only_its_corpora_and_actions(visit):
    reader = visit(corpora=["default"], read_only=True)
    page = reader.page
    expect(page.locator("#corpus option")).to_have_text(["default"])
    reader.go("Documents")
    expect(reader.button("Download care.md")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Remove|Choose|New corpus"))).to_have_count(0)
    reader.drop({"a.txt": "Words."})
    expect(page.get_by_text("but not add to it")).to_be_visible()
    reader.go("Entities")
    page.get_by_label("Search the entities").fill("Harn")
    reader.press("Harn Works")
    expect(reader.panel).to_contain_text("Timeline and facts")
    expect(reader.panel).not_to_contain_text("Correct")
    page.keyboard.press("Escape")
    reader.go("Marks")
    expect(page.get_by_label("Everyone's marks")).to_be_hidden()
    assert [each.url for each in reader.responses if each.status == 403] == []


# Asking


def test_a_conversation_has_follow_ups_and_filters_and_is_reopened_with_them(visit):
    user = visit()
    page = user.page
    sure = colour(user.ask("Where is Harn Works?").locator(".outcome"))
    expect(user.ask("Who chairs it?", anew=False).locator(".claim")).to_have_text("Mira Okafor")
    expect(page.get_by_role("article")).to_have_count(2)
    expect(user.ask(ROME, anew=False)).to_contain_text("Not found")
    absent = colour(user.card.locator(".outcome"))
    expect(user.ask("Who is the treasurer of Harn Works?")).to_contain_text("No sure answer")
    assert len({sure, absent, colour(user.card.locator(".outcome"))}) == 3

    user.unfold("Filters")
    page.get_by_label("Document or folder").fill("nowhere.md")
    expect(user.ask(CHAIR, anew=False)).to_contain_text("No document matches the filter")
    expect(page.locator("#filters summary")).to_have_text("Filters 1 on")
    user.unfold("Filters")
    user.look("excerpt-and-filter")
    page.get_by_label("Since").fill("soon")
    expect(user.ask(CHAIR, anew=False).get_by_role("alert")).to_contain_text("no sure date")

    user.press("Who chairs it?", user.history)
    expect(user.answered()).to_contain_text("After “Where is Harn Works?”")
    expect(user.card.locator(".claim")).to_have_text("Mira Okafor")
    expect(page.locator("#filters summary")).to_have_text("Filters")
    user.press(CHAIR, user.history)
    expect(user.answered()).to_contain_text("Only in nowhere.md")
    expect(user.card).to_contain_text("No document matches the filter")


def test_steps_tables_and_code_look_like_what_they_are(visit):
    user = visit()
    steps = user.ask(DRAIN).locator(".outcome ol > li")
    expect(steps).to_have_text(["Close valve V2.", re.compile("pumpctl"), re.compile("^Wait")])
    expect(user.card).to_contain_text("Searched for “drain”")
    card = user.ask("whats the limit for a hotel", anew=False)
    expect(card.get_by_role("columnheader")).to_have_text(["Expense", "Limit", "Approved by"])
    expect(card.get_by_role("cell")).to_have_text(["Hotel", "€140 a night", "Your team lead"])
    card = user.ask("How do I back up the controller?", anew=False)
    assert card.locator("pre").first.inner_text() == "ctl dump | gzip > a.gz\nctl list | sort"
    expect(card.get_by_role("table")).to_have_count(0)
    expect(card.locator(".outcome")).to_be_in_viewport()
    user.look("blocks")

    for name, reply in outcomes.REPLIES.items():
        body = f"event: reply\ndata: {json.dumps(reply.to_dict())}\n\n"
        user.page.route(re.compile("/v1/ask"), lambda route, _, body=body: route.fulfill(body=body))
        text = user.ask(CHAIR).inner_text()
        assert outcomes.GUESS not in text and ("on this topic" in text) == (name == "none")
        for words in outcomes.SHOWN[name]:  # without the marks that became lists and tables
            for part in re.split(r"\n|^- |(?<=\n)- |\d\. | \| ", words):
                assert part.lower() in text.lower()
        if name == "list":
            expect(user.card.locator(".outcome ul > li")).to_have_text(["A hat", "Boots"])


def test_a_question_over_the_whole_corpus_gets_a_table_with_quotes(visit):
    user = visit()
    card = user.ask("which organisations are mentioned in 2025")
    expect(card).to_contain_text("Organisations named in any sentence, dated 2025")
    user.look("counted")
    card.get_by_role("row", name="Calder").get_by_role("button", name="minutes.md").press("Enter")
    expect(user.panel.locator("mark")).to_have_text("Calder Insurance Ltd has lowered the premium.")


def test_a_citation_opens_its_document_there(visit):
    user = visit()
    page, panel = user.page, user.panel
    cited = user.button("pumps.md, line 5", user.ask(CHAIR))
    user.look("answer")
    user.tab_to(cited)
    page.keyboard.press("Enter")
    expect(panel.locator("mark")).to_have_text([BUILT])
    expect(panel).to_contain_text("It does not need oil.")
    expect(panel.get_by_role("cell", name="310 kg")).to_be_visible()
    user.look("passage")
    saved = user.download("Download", panel)
    assert saved.suggested_filename == "pumps.md"
    assert saved.path().read_bytes() == (EXAMPLES / FILES[0]).read_bytes()
    page.keyboard.press("Escape")
    expect(cited).to_be_focused()

    user.unfold("The nearest passages")
    user.press("suppliers.md, line 5", user.card.locator("details"))
    expect(panel.locator("mark").first).to_have_text("Harn Works is a foundry in Bergen.")
    user.press("Close", panel)

    user.press("site.pdf, page 2", user.ask("How much does the Kestrel crane lift?"))
    expect(panel.get_by_alt_text("Page 2, with this marked: The Kestrel crane")).to_be_visible()
    user.look("pdf")
    user.press("Previous page")
    expect(panel).to_contain_text("Page 1 of 2")
    user.press("Show the text")
    expect(panel.locator("mark")).to_have_text("The Kestrel crane lifts 12 tonnes.")
    user.press("Close", panel)

    user.go("Documents")
    user.press("stock.csv")
    expect(panel.get_by_role("row", name="Bolt M9")).to_be_visible()
    expect(panel.get_by_role("table")).to_have_count(1)
    user.press("Close", panel)
    user.press("claims.md")
    expect(panel.get_by_text("paid")).to_have_count(10)
    user.press("Show later text")
    expect(panel.get_by_text("paid")).to_have_count(12)
    user.unfold("Contents")
    user.press("13 May 2024")
    expect(panel.get_by_text("paid")).to_have_count(1)
    user.press("Show earlier text")
    expect(panel.get_by_text("paid")).to_have_count(11)


def test_only_the_nodes_that_open_look_clickable(visit):
    user = visit()
    nodes = user.ask(CHAIR).locator("button.node")
    expect(nodes).to_have_text(["The Velm pump", "Harn Works", "Mira Okafor"])
    for node in nodes.all():
        node.press("Enter")
        expect(user.panel.locator(".timeline li").first).to_be_visible()
        user.press("Close", user.panel)
    card = user.ask("What does the Orla pump drain?")
    expect(card.locator("span.node")).to_have_text(["the basement"])


def test_an_entity_has_its_facts_by_the_page_and_can_be_corrected(api, visit):
    user = visit()
    page, panel, name = user.page, user.panel, "Calder Insurance Ltd"
    user.go("Entities")
    expect(user.button(name)).to_be_visible()
    user.look("entities")
    user.press(name)
    expect(panel.locator(".tag")).to_have_text("Organisation")
    expect(panel.locator(".when b").first).to_have_text("2 May 2024")
    expect(panel.get_by_role("list", name="Facts").first).to_have_text(f"{name} paid 2 claims")
    user.press("Next facts")
    expect(panel).to_contain_text("11–13 of 13")
    user.press("2025-02-minutes.md, line 5")
    expect(panel.locator("mark")).to_contain_text("lowered the premium")
    user.press(f"Back to {name}")
    expect(user.button("2025-02-minutes.md, line 5")).to_be_focused()

    user.unfold("Correct this entity")
    panel.get_by_label("It is the same as").fill("Nobody Known")
    user.press("Join them")
    expect(panel.get_by_role("alert")).to_contain_text("no entity called")
    user.look("entity")
    panel.get_by_label("Its type").select_option("place")
    user.press("Change the type")
    expect(panel.locator(".tag")).to_have_text("Place")
    user.press("Undo", panel)
    expect(panel.locator(".tag")).to_have_text("Organisation")

    user.unfold("Correct this entity")
    panel.get_by_label("It is the same as").fill("Tessel Engineering")
    user.press("Join them")
    expect(panel.get_by_role("heading", level=2)).to_have_text("Tessel Engineering")
    user.unfold("Written in")
    expect(panel.get_by_role("listitem").filter(has_text="corrected it")).to_contain_text(name)
    user.unfold("Correct this entity")
    panel.get_by_label("This spelling means something else").select_option(name)
    user.press("Separate it")
    expect(panel).to_contain_text(f"{name} now stands alone.")
    page.keyboard.press("Escape")
    user.unfold("Corrections")
    user.press(f"Undo the correction of {name}")
    expect(page.locator("#corrections")).to_contain_text("None yet")
    assert api.get("/v1/corrections").json() == []


def test_choices_and_situations(visit, decided_by_a_path):
    user = visit()
    page = user.page
    user.unfold("Choices or a situation")
    page.get_by_label("Choices, one").fill("Bergen")
    user.send("Where is Harn Works?")
    expect(page.get_by_text("Give two or more choices")).to_be_visible()
    page.get_by_label("Choices, one").fill("Bergen\n\nLima")
    expect(user.ask("Where is Harn Works?").get_by_role("meter")).to_have_count(2)

    page.get_by_label("Situation:").fill("Ana lost her keys.")
    page.get_by_label("Choices, one").fill("upset\nglad")
    card = user.ask("How would Ana feel?")
    expect(card.locator(".why")).to_have_text(
        "It was chosen because the situation suggests this: “Ana feels sad.”"
    )
    user.unfold("How it got there")
    expect(card.locator("span.node").first).to_have_text("Ana lost her keys.")
    user.look("choices")
    user.press("Where is Harn Works?", user.history)
    expect(user.answered().get_by_role("meter", name="Lima")).to_be_visible()

    page.get_by_label("Choices, one").fill("")
    expect(user.ask(CHAIR).locator(".claim")).to_have_text("Mira Okafor")
    expect(user.ask("").locator(".label")).to_have_text("What the situation suggests")
    labels = user.ask(ROME).locator(".label")
    expect(labels).to_have_text(["Not found", "What the situation suggests"])


def test_marks_are_exported_as_a_question_file(visit, tmp_path):
    user = visit()
    page = user.page
    user.press("Right", user.ask(CHAIR))
    expect(user.card).to_contain_text("Marked right.")
    user.press("Wrong", user.ask(DRAIN))
    user.card.get_by_label("The right answer").fill("every 3 months")
    user.card.get_by_label("Look for another passage").fill("replace the filter")
    with page.expect_response(re.compile("/v1/search")):
        page.keyboard.press("Enter")
    expect(user.card.locator("[aria-busy]")).to_have_count(0)
    user.card.get_by_role("checkbox", name="Replace the filter every").press("Space")
    user.look("marking")
    user.press("Save")
    expect(user.card).to_contain_text("with what it should have been")
    user.press("Wrong", user.ask(ROME))
    expect(user.card).to_contain_text("Marked wrong.")
    user.press(CHAIR, user.history)
    expect(user.button("Right", user.answered())).to_have_attribute("aria-pressed", "true")

    user.go("Marks")
    expect(page.locator("#marks-list li")).to_have_count(3)
    user.download("Export the marks").save_as(file := tmp_path / "marks.jsonl")
    expect(page.locator("#export-notes")).to_contain_text("left out")
    user.look("marks")
    right, wrong = map(json.loads, file.read_text().splitlines())
    assert (right["answers"], wrong["answers"]) == (["Mira Okafor"], ["every 3 months"])
    assert wrong["sources"] == ["care.md"] and "Spare filters" in wrong["evidence"][0]
    assert [each.question for each in OpenQuestionFile(file)] == [CHAIR, DRAIN]
    user.press(f"Delete the mark on {ROME}")
    expect(page.locator("#marks-list li")).to_have_count(2)


def test_on_a_phone_an_earlier_answer_is_in_view_and_targets_fit_a_finger(visit):
    user = visit(phone=True)
    for question in (CHAIR, DRAIN, ROME):
        user.api.ok("ask", question=question)
    assert user.fetched("history") == []
    for question in (CHAIR, ROME, DRAIN):
        user.history.locator("summary").tap()
        expect(user.button(question)).to_be_visible()
        assert user.small_targets() == []
        user.button(question).tap()
        expect(user.answered().get_by_role("heading")).to_have_text(question)
        expect(user.card.locator(".outcome")).to_be_in_viewport(ratio=0.99)
        assert user.small_targets() == []
    for screen, shown in (("Documents", "care.md"), ("Entities", "Harn Works")):
        user.go(screen)
        expect(user.button(shown)).to_be_visible()
        assert user.small_targets() == []


def test_markup_stays_text_and_an_original_never_runs(visit):
    user = visit()
    page, question = user.page, f"What colour is the Yew sensor {MARKUP}?"

    def shows_as_text(part):
        expect(part).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0

    card = user.ask(question)
    for part in (card.locator("h3"), card.locator("blockquote").first, user.history):
        shows_as_text(part)
    user.press("Wrong")
    shows_as_text(card.locator("form"))
    user.press(f"{MARKUP}.txt, line 1")
    shows_as_text(user.panel.locator("mark"))
    shows_as_text(user.panel.locator("h2"))
    page.keyboard.press("Escape")
    user.go("Marks")
    shows_as_text(page.locator("#marks-list"))
    user.go("Documents")
    user.drop({f"{MARKUP}.txt": "Other words.", "fdp\u202e.txt": "Words."})
    shows_as_text(user.tray)
    expect(user.tray).to_contain_text("fdp\\u202e.txt")
    user.press(f"Skip {MARKUP}.txt")
    user.press(f"Remove {MARKUP}.txt")
    shows_as_text(page.locator("#prompt"))
    user.press("Cancel")

    page.evaluate("""() => {
      const make = URL.createObjectURL;
      URL.createObjectURL = (blob) => { window.type = blob.type; return make(blob); };
    }""")
    assert user.download("Download valve.html").path().read_text() == SCRIPT
    assert page.evaluate("[type, localStorage.ran ?? 'no']") == ["application/octet-stream", "no"]
    expect(user.button(f"{MARKUP}.txt")).to_be_visible()


# Keeping documents


def test_a_taken_name_is_asked_about_and_a_bad_replacement_costs_nothing(api, visit):
    user = visit("other")
    page, first, second = user.page, '{"text": "The fee is 5."}', '{"text": "The fee is 7."}'
    api.upload("fees.jsonl", first, corpus="other")
    user.go("Documents")
    with page.expect_file_chooser() as chooser:
        user.press("Choose files")
    chooser.value.set_files({"name": "fees.jsonl", "mimeType": "", "buffer": second.encode()})
    user.press("Keep both of fees.jsonl")
    expect(user.tray).to_contain_text("1 file added to other")
    expect(user.tray).to_contain_text("fees (2).jsonl")
    assert [original(api, name) for name in ("fees.jsonl", "fees (2).jsonl")] == [first, second]

    user.drop({"fees.jsonl": "no JSON"})
    user.press("Replace fees.jsonl")
    expect(user.tray).to_contain_text("earlier version is kept")
    user.press("Dismiss the failure of fees.jsonl")
    expect(user.button("Remove fees.jsonl")).to_be_visible()
    assert original(api, "fees.jsonl") == first

    user.press("Remove fees (2).jsonl")
    user.look("remove")
    user.press("Remove", page.locator("#prompt"))
    expect(page.locator("#announcer")).to_have_text("fees (2).jsonl is removed.")
    assert "fees (2).jsonl" not in api.settled(corpus="other")


def test_files_go_where_they_were_dropped_and_failures_come_first(api, visit):
    user = visit("other")
    release = user.hold_uploads()
    good = {f"a{n}.txt": f"Shed {n} is empty." for n in range(3)}
    user.drop(good | {"z.pdf": "no PDF", "z.gif": "GIF", "z.txt": "", "gate.txt": "Other words."})
    expect(user.tray).to_contain_text("Sending 7 files to other")
    user.choose("default")
    user.press("New corpus")
    user.page.keyboard.type("half")
    release()
    summary = "3 files not added · 1 name already taken · 3 files added to other"
    expect(user.page.locator("#tray-summary")).to_have_text(summary)
    user.press("Cancel")
    reasons = ["z.pdf is damaged", "this type cannot be read", "It is empty", "already there"]
    expect(user.tray.get_by_role("listitem")).to_contain_text(reasons)
    assert good.keys() <= api.settled(corpus="other").keys() - api.settled().keys()
    assert [each["name"] for each in api.get("/v1/corpora").json()] == ["default", "other"]
    user.choose("other")
    user.go("Documents")
    expect(user.page.locator("#documents-list li").first).to_contain_text("z.pdf is damaged")
    user.look("documents")


def test_a_reload_during_an_upload_warns_and_names_what_did_not_arrive(visit):
    user, warnings = visit("other"), []
    user.page.route(re.compile("/v1/documents/"), lambda route: route.abort(), times=1)
    user.drop({"one.gif": "GIF"})
    expect(user.tray).to_contain_text("The connection was lost")
    user.press("Send again")
    expect(user.tray).to_contain_text("this type cannot be read")
    user.press("Close the summary")

    user.hold_uploads()
    user.page.get_by_role("heading", name="kgstore").click()  # a browser warns only after a gesture
    user.drop({"one.txt": "Words.", "two.txt": "Words."})
    expect(user.tray).to_contain_text("Sending 2 files")
    user.page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    user.page.reload()
    expect(user.tray.get_by_role("listitem")).to_contain_text(["one.txt", "two.txt"])
    expect(user.tray).to_contain_text("2 files not added")
    user.press("Close the summary")
    user.page.reload()
    expect(user.question).to_be_visible()
    expect(user.tray).to_be_hidden()
    assert warnings == ["beforeunload"]


def test_after_a_correction_it_says_so_and_gives_todays_answer(api, visit):
    api.settled(corpus="other")
    user, question = visit("other"), "When does the north gate open?"
    colleague = visit("other")
    colleague.api.ok("ask", question=question, corpus="other")
    expect(user.ask(question).locator(".claim")).to_contain_text("6 am")
    user.ask(question, anew=False)
    user.drop({"gate.txt": GATE.replace("6", "8")})
    user.press("Replace gate.txt")
    expect(user.card.locator(".claim")).to_contain_text("8 am")
    expect(user.card.locator(".notice")).to_contain_text(re.compile("changed.*today's.*6 am"))
    older = user.page.get_by_role("article").first
    expect(older).to_contain_text("may be out of date")
    user.look("changed")
    user.press("Get today's answer", older)
    expect(older.locator(".claim")).to_contain_text("8 am")

    colleague.page.reload()
    expect(colleague.history).to_contain_text("documents changed since")
    colleague.press(question, colleague.history)
    expect(colleague.answered().locator(".claim")).to_contain_text("8 am")
    expect(colleague.card).to_contain_text("The documents have changed since you asked.")


# Lists are of the nodes themselves, so copies of a real one do for thousands.
COPY_DOCUMENTS = """MATCH (corpus:Corpus)-[:HAS_DOCUMENT]->(d:Document {source: 'pumps.md'})
UNWIND range(1, 2000) AS n
CREATE (corpus)-[:HAS_DOCUMENT]->(copy:Document)
SET copy = d {.*, kg_key: 'copy d' + n, edition: 'copy' + n, source: 'report ' + n + '.md'}"""
COPY_QUESTIONS = """MATCH (a:Asking {person: $person, corpus: 'default'})
MATCH (q:Question {kg_key: a.subject})-[:HAS_GRAPH]->(g:Graph {corpus: 'default'})
WITH * LIMIT 1 UNWIND range(1, 2000) AS n
CREATE (question:Question)-[:HAS_GRAPH]->(graph:Graph), (asking:Asking)
SET question = q {.*, kg_key: 'copy q' + n, id: 'copy' + n, text: 'Where is shed ' + n + '?'},
    graph = g {.*, kg_key: 'copy g' + n},
    asking = a {.*, kg_key: 'copy a' + n, subject: 'copy q' + n, at: a.at - n}"""


def test_with_thousands_of_documents_and_questions_a_screen_fetches_its_page(visit, database):
    user = visit()
    page, entries = user.page, user.history.locator(".entry")
    user.api.ok("ask", question=CHAIR)
    user.api.ok("ask", question=ROME, corpus="other")
    try:
        raw(database, COPY_DOCUMENTS)
        raw(database, COPY_QUESTIONS, person=user.name)
        page.reload()
        expect(user.history).to_contain_text("1–15 of 2,001")
        user.press("Next questions")
        expect(entries.first).to_have_text("Where is shed 15?")
        page.get_by_label("Search your questions").fill("shed 2000")
        expect(entries).to_have_text(["Where is shed 2000?"])
        user.press("Delete the question Where is shed 2000?")
        expect(user.history).to_contain_text("No question matches.")

        user.go("Documents")
        expect(page.locator("#documents-list")).to_contain_text("1–25 of 2,011")
        user.press("Next documents")
        expect(page.locator("#documents-list")).to_contain_text("26–50 of 2,011")
        page.get_by_label("Search the documents").fill("report 1999")
        expect(page.locator("#documents-list li")).to_have_count(1)
    finally:
        raw(database, "MATCH (n) WHERE n.kg_key STARTS WITH 'copy ' DETACH DELETE n")
    for route, most in (("history", 15), ("documents", 25)):
        assert max(int(query["limit"][0]) for query, _ in user.fetched(route)) == most
        assert max(size for _, size in user.fetched(route)) < 15_000
    assert user.fetched("questions") == user.fetched("entities") == user.fetched("marks") == []

    user.go("Ask")
    user.choose("other")
    expect(entries).to_have_text([ROME])
    user.press("Delete all my questions")
    user.press("Delete", page.locator("#prompt"))
    expect(user.history).to_contain_text("None yet.")
    user.choose("default")
    expect(entries).to_have_text([CHAIR])


def test_the_service_comes_back_with_a_language_model_whose_answer_streams(api, visit, running):
    user, go_on = visit(), threading.Event()
    page, built = user.page, "Tessel Engineering built the Orla pump."
    expect(user.history).to_contain_text("None yet.")
    running.close()
    expect(page.locator("#health")).to_contain_text("The service does not answer")
    expect(user.ask("Who built the Orla pump?").get_by_role("alert")).to_contain_text("not answer")
    user.look("away")
    port = urlsplit(api.url).port
    with chat_server() as model, serving("--port", port, "--llm", "m", **model.environment):
        expect(page.get_by_text("does not answer")).to_have_count(0)
        user.press("Try again", user.card)
        expect(page.get_by_text("Your login has ended")).to_be_visible()
        page.get_by_label("Token").fill(user.api.token)
        page.keyboard.press("Enter")
        try:
            model.replies = [saying(f"{built} [1] The Orla ", go_on, "pump was built in 1998 [1].")]
            user.press("Try again", user.card)
            sentences = user.card.locator(".written p")
            expect(sentences).to_have_text([f"{built} 1", "The Orla"])
            user.look("draft")
        finally:
            go_on.set()
        expect(user.answered().locator(".unsupported")).to_contain_text("1998. unsupported")
        expect(user.card).to_contain_text("That is not a sure answer. Without the language model:")
        user.look("unsupported")

        model.replies = [saying(f"{built} [1]")]
        card = user.ask("Which firm built the Orla pump?")
        expect(card.locator(".label")).to_have_text("Written by a language model")
        card.get_by_role("button", name="Source 1: pumps.md").press("Enter")
        expect(user.panel.locator("mark").first).to_contain_text("built by Tessel Engineering")
        page.keyboard.press("Escape")
        model.replies = [failing(404, "model 'm' not found")]
        expect(user.ask("Who made the Orla pump?").get_by_role("alert")).to_be_visible()
        assert "--llm" not in user.card.inner_text()
