"""The page, in headless Chromium. With SCREENSHOTS set to a folder, it saves what it sees."""

import os
import re

import pytest
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

import outcomes
from conftest import EXAMPLES
from serving import CHAIR, serving

pytest_plugins = ["chromium"]
pytestmark = pytest.mark.usefixtures("database")
expect.set_options(timeout=90_000)

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture(scope="module")
def api(home, tiny, tiny_judge):
    models = () if os.environ.get("SCREENSHOTS") else ("--model", tiny, "--judge", tiny_judge)
    with serving("--reader", "none", *models) as served:
        yield served


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not re.search(r"\[object|undefined|NaN", page.inner_text("body"))
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def ask(page, question):
    page.get_by_label("Ask a question").fill(question)
    page.keyboard.press("Enter")
    return page.get_by_role("region", name="Answer")


def test_from_the_link_to_a_cited_passage(api, page, tmp_path, decided_by_a_path):
    pdf = Canvas(str(tmp_path / "pumps.pdf"))
    for text in ("The plant has two pumps.", "The Velm pump was built by Harn Works. It is green."):
        pdf.drawString(72, 500, text)
        pdf.showPage()
    pdf.save()
    faults = []
    page.on("pageerror", faults.append)
    page.set_viewport_size({"width": 1200, "height": 640})
    page.goto(api.link)
    expect(page.get_by_text("No documents yet.")).to_be_visible()
    expect(page.get_by_label("Ask a question")).to_be_focused()
    assert "login" not in page.url
    look(page, "empty")
    expect(ask(page, CHAIR).get_by_role("alert")).to_contain_text("no documents yet")

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").press("Enter")
    chooser.value.set_files([tmp_path / "pumps.pdf", EXAMPLES / "plant" / "suppliers.md"])
    expect(page.get_by_role("progressbar", name="Indexing pumps.pdf")).to_be_visible()
    look(page, "indexing")
    expect(page.get_by_text("Indexed,")).to_have_count(2)
    expect(ask(page, "When did the Roman Empire fall?")).to_contain_text("Not found")
    look(page, "not-found")

    answer = ask(page, CHAIR)
    expect(answer.locator(".verdict")).to_contain_text("Mira Okafor")
    expect(answer.locator("blockquote").first).to_contain_text("It is green.")
    expect(answer.locator("mark")).to_have_text(
        ["The Velm pump was built by Harn Works.", "Mira Okafor chairs Harn Works."]
    )
    expect(answer.locator(".node")).to_have_text(["The Velm pump", "Harn Works", "Mira Okafor"])
    look(page, "page")
    dialog = page.get_by_role("dialog")
    answer.get_by_role("button", name="Harn Works").press("Enter")
    expect(dialog).to_contain_text("Harn Works is a foundry in Bergen.")
    look(page, "entity")
    dialog.get_by_role("button", name="pumps.pdf, page 2").press("Enter")
    expect(dialog.locator("mark")).to_have_text("The Velm pump was built by Harn Works.")
    page.keyboard.press("Escape")
    expect(answer.get_by_role("button", name="Harn Works")).to_be_focused()
    page.set_viewport_size({"width": 360, "height": 740})
    look(page, "phone")

    history = [{"role": "user", "text": "Where is Harn Works?"}]
    stored = api.ok("ask", question="Who chairs it?", history=history, source="suppliers.md")
    page.reload()
    page.get_by_role("button", name="When did the Roman Empire fall?").press("Enter")
    expect(answer).to_contain_text("Not found")
    with page.expect_response(re.compile("/v1/ask")) as reopened:
        page.get_by_role("button", name="Who chairs it?").click()
    assert reopened.value.json() == stored
    page.get_by_text("Add choices or a situation").press("Enter")
    page.get_by_label("Choices").fill("Bergen\n\nLima")
    expect(ask(page, "Where is Harn Works?").get_by_role("meter")).to_have_count(2)
    expect(answer.locator("mark").first).to_be_visible()
    look(page, "choices")
    page.set_viewport_size({"width": 1200, "height": 640})
    page.get_by_label("Situation").fill("Ana lost her keys.")
    page.get_by_label("Choices").fill("upset\nglad")
    expect(ask(page, "How would Ana feel?").get_by_role("meter", name="upset")).to_be_visible()
    expect(answer).to_contain_text("Ana lost her keys. How would Ana feel?")
    expect(answer.locator(".node").first).to_have_text("Ana lost her keys.")
    expect(answer.locator(".node").nth(1)).to_contain_text("Ana feels sad.")
    look(page, "situation")
    page.get_by_role("button", name="Where is Harn Works?").click()
    expect(answer.get_by_role("meter", name="Lima")).to_be_visible()

    page.once("dialog", lambda question: question.accept())
    # The list shows it gone before the service is done, and the next test wipes the store.
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Remove pumps.pdf").click()
    expect(page.get_by_text("Indexed,")).to_have_count(1)
    assert faults == [] and all(url.startswith(api.url) for url in page.fetched)


def test_errors_are_shown_and_text_stays_text(api, page):
    page.goto(f"{api.url}/#login=used")
    expect(page.get_by_role("alert")).to_contain_text("used up")
    look(page, "login")
    page.get_by_label("Token").fill(api.token)
    page.keyboard.press("Enter")
    page.get_by_label("Corpus").fill("<i>odd")
    page.keyboard.press("Tab")
    markup = "<img src=x onerror=alert(1)>"
    page.evaluate(DROP, [f"{markup}.txt", f"The Zed valve {markup} is red."])
    expect(page.get_by_text("Indexed,")).to_be_visible()
    page.evaluate(DROP, ["broken.pdf", "no PDF"])
    expect(page.get_by_text("broken.pdf is damaged")).to_be_visible()
    page.evaluate(DROP, ["photo.gif", "GIF"])
    expect(page.get_by_text("photo.gif is of an unknown type")).to_be_visible()
    answer = ask(page, f"What colour is the Zed valve {markup}?")
    expect(answer.locator("blockquote").first).to_contain_text(markup)
    assert page.locator("img, i").count() == 0
    look(page, "errors")
    for name, reply in outcomes.REPLIES.items():
        given = reply.to_dict() | {"question": f"The {name} one?"}
        page.route(re.compile("/v1/ask"), lambda route, _, given=given: route.fulfill(json=given))
        expect(ask(page, CHAIR)).to_contain_text(given["question"])
        outcomes.check(name, answer.inner_text())
        assert ("The path" in answer.inner_text()) == (name == "span")
        look(page, name)
    page.route(re.compile("/v1/ask"), lambda route: route.abort())
    expect(ask(page, CHAIR).get_by_role("alert")).to_contain_text("does not answer")
