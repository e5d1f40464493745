// One question of the conversation, and its answer.

import { remarks } from "./answers.js";
import { get } from "./api.js";
import { announce, button, emit, failure, fill, h, redraw, waiting } from "./dom.js";
import { clipped } from "./wording.js";

const CALM_MILLISECONDS = 60_000;

export class Turn {
  #body = h("div.card", {});
  #notice = h("div", {});
  #request;
  #stopper;
  #renewedAt = -Infinity;
  /** What the request gave. It is null while that is under way, and after a failure. */
  shown = null;
  failed = false;

  /** `request` is one of requests.js, and `setting` the lines that go under the question. */
  constructor(question, setting, request) {
    this.question = question;
    this.#request = request;
    this.element = h("article", { tabIndex: -1, ariaLabel: clipped(question) },
      h("h3", {}, question), setting.map((line) => line && h("p.setting", {}, line)), this.#notice, this.#body);
  }

  /** `before` is the answer that this one replaces. */
  async run(before) {
    const stop = button("quiet", "Stop", () => this.stop());
    const draft = h("div.grow", {}, waiting(before ? "The documents have changed. Getting today's answer…" : "Looking for the answer…"));
    [this.#stopper, this.shown, this.failed] = [new AbortController(), null, false];
    if (this.#notice.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    fill(this.#notice);
    this.#body.ariaBusy = "true";
    redraw(this.#body, h("div.row.start", {}, draft, stop));
    try {
      const shown = await this.#request(this.#stopper.signal, (content) => redraw(draft, content));
      if (before || shown.changed) fill(this.#notice, h("p.notice", {}, renewal(before, shown)));
      redraw(this.#body, shown.content, remarks(shown.notes ?? []));
      announce([...this.#body.querySelectorAll(".label, .claim")].map((part) => part.innerText).join(". "));
      this.shown = shown;
    } catch (error) {
      this.failed = true;
      redraw(this.#body, failure(error, () => this.run(before)));
    }
    this.#body.ariaBusy = null;
    emit("asked");
  }

  stop() {
    this.#stopper?.abort();
  }

  get mayBeCurrent() {
    return Boolean(this.shown?.key) && !this.shown.isStale;
  }

  /** Whether the documents have changed. If so it says so, or with `renew` answers anew. */
  async check(renew) {
    const { shown } = this;
    const entry = await get(`questions/${encodeURIComponent(shown.key)}`).catch((error) => {
      if (error.status === 404) shown.key = null; // the user has deleted it
    });
    if (!entry?.changed || shown !== this.shown) return false;
    shown.isStale = true;
    // Not at each file of a long upload, nor while the user is marking it or reading a source.
    if (renew && performance.now() - this.#renewedAt > CALM_MILLISECONDS && !this.#body.querySelector("form") && !document.querySelector("dialog[open]")) {
      this.#renewedAt = performance.now();
      this.run(shown);
    } else {
      const again = button("link", "Get today's answer", () => this.run(shown));
      fill(this.#notice, h("p.notice.stale", { role: "status" }, "The documents have changed since this answer, so it may be out of date. ", again));
    }
    return true;
  }
}

function renewal(before, now) {
  const differs = before?.answer && before.answer !== now.answer;
  return `The documents have changed since you asked. This is today's answer.${differs ? ` Before, it was “${clipped(before.answer)}”.` : ""}`;
}
