// A long list, of which only one page is fetched at a time.

import { failure, fill, h, redraw, waiting } from "./dom.js";
import { number } from "./wording.js";

/** `load({offset, limit})` gives a `value` and a `total`; `draw` shows that value. */
export function paged(element, { name, limit, load, draw }) {
  let [offset, shown, turn] = [0, null, null];

  async function refresh() {
    const own = (turn = {});
    if (!element.hasChildNodes()) fill(element, waiting("Loading…"));
    const page = await load({ offset, limit }).catch((error) => error);
    if (turn !== own) return;
    turn = null;
    if (offset && offset >= page.total) return go(Math.max(0, limit * Math.ceil(page.total / limit - 1)));
    const text = JSON.stringify([offset, page, page.message]);
    if (text === shown) return; // or a click under way would be lost
    shown = text;
    redraw(element, page instanceof Error ? failure(page, refresh) : [draw(page.value, page), pager(page.total)]);
  }

  function go(start) {
    offset = start;
    return refresh();
  }

  function pager(total) {
    const step = (text, start) =>
      h("button", {
        ariaLabel: `${text} ${name}`,
        disabled: start < 0 || start >= total,
        onclick: () => go(start).then(() => element.firstChild.scrollIntoView({ block: "nearest" })),
      }, text);
    const place = `${number(offset + 1)}–${number(Math.min(offset + limit, total))} of ${number(total)}`;
    return total > limit && h("div.pager", {}, step("Previous", offset - limit), h("small", {}, place), step("Next", offset + limit));
  }

  function clear() {
    [offset, shown, turn] = [0, null, null];
    fill(element);
  }

  // A poll leaves a load under way alone, or a slow service would never be heard.
  return { refresh, clear, fromStart: () => go(0), poll: () => turn || refresh() };
}

export const rows = (items, draw, none) => (items.length ? h("ul.rows", {}, items.map(draw)) : h("p.none", {}, none));
