"""Someone at the service's page. With SCREENSHOTS set to a folder, it saves what they look at."""

import os
import re
from urllib.parse import parse_qs, urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

expect.set_options(timeout=180_000)
SIZES = {"phone": {"width": 360, "height": 740}, "desktop": {"width": 1200, "height": 800}}
JARGON = r"\[object|undefined|NaN|\bnull\b|hypothes|tuple|direct score|`kgstore|\s--[a-z]"
_DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""
_FAULTS = """async (width) => {
  const {violations} = await axe.run({resultTypes: ["violations"], preload: false});
  const grave = violations.filter(({impact}) => ["serious", "critical"].includes(impact));
  const scrolls = [document.documentElement, document.getElementById("panel-body")];
  return [
    ...grave.flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`)),
    ...scrolls.filter((e) => e.scrollWidth > width).map((e) => `too wide: ${e.tagName}`),
  ];
}"""
_SMALL = """() => [...document.querySelectorAll("button, summary, select, nav a, input, .check")]
  .filter((e) => e.checkVisibility() && e.type !== "checkbox")
  .filter((e) => Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)"""


class Visitor:
    def __init__(self, page):
        self.page, self.crashes, self.responses = page, [], []
        page.set_default_timeout(180_000)
        page.on("pageerror", lambda error: self.crashes.append(error))
        page.on("response", lambda response: self.responses.append(response))
        self.panel, self.tray = page.locator("#panel"), page.get_by_role("region", name="Uploads")
        self.question = page.get_by_label("Your question", exact=True)
        self.history, self.card = page.locator("#history"), page.get_by_role("article").last

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def press(self, name, within=None):
        """By keyboard, as is all that a visitor does unless a test taps."""
        expect(self.button(name, within).first).to_be_enabled()
        self.button(name, within).first.press("Enter")

    def unfold(self, summary, within=None):
        (within or self.page).locator("summary", has_text=summary).press("Enter")

    def tab_to(self, control):
        expect(control).to_be_visible()
        for _ in range(80):
            if control.evaluate("(e) => e === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def go(self, screen):
        link = self.page.get_by_role("link", name=screen, exact=True)
        link.press("Enter")
        expect(link).to_have_attribute("aria-current", "page")

    def choose(self, corpus):
        self.page.get_by_label("Corpus", exact=True).select_option(corpus)

    def send(self, question):
        self.question.fill(question)
        self.question.press("Enter")

    def ask(self, question, *, anew=True):
        if anew and self.button("New topic").count():
            self.press("New topic")
        self.send(question)
        return self.answered()

    def answered(self):
        expect(self.card.locator(".card:not([aria-busy])")).to_be_visible()
        return self.card

    def drop(self, files):
        self.page.evaluate(_DROP, files)

    def hold_uploads(self):
        """Gives a function that lets them through, once the first is under way."""
        held, is_holding = [], [True]

        def handle(route):
            if route.request.method == "PUT" and is_holding[0]:
                return held.append(route)
            return route.continue_()

        def release():
            while not held:
                self.page.wait_for_timeout(10)
            is_holding[0] = False
            held.pop().continue_()

        self.page.route(re.compile("/v1/documents/"), handle)
        return release

    def download(self, name, within=None):
        with self.page.expect_download() as started:
            self.press(name, within)
        return started.value

    def fetched(self, route):
        """The query and the size of each reply from this route."""
        parts = [(urlsplit(each.url), each.headers) for each in self.responses]
        return [
            (parse_qs(url.query), int(headers["content-length"]))
            for url, headers in parts
            if url.path == f"/v1/{route}"
        ]

    def small_targets(self):
        return self.page.evaluate(_SMALL)

    def look(self, name):
        """Checks the screen with axe-core, light and dark, on a phone and on a desktop."""
        page, before = self.page, self.page.viewport_size
        assert not re.search(JARGON, page.inner_text("body").replace("drain --slow", ""))
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)
        for device, size in SIZES.items():
            page.set_viewport_size(size)
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                assert page.evaluate(_FAULTS, size["width"]) == [], (name, device, scheme)
                if folder := os.environ.get("SCREENSHOTS"):
                    page.screenshot(path=f"{folder}/{name}-{device}-{scheme}.png")
        page.set_viewport_size(before)
