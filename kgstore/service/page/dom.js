// Elements are made here, and only from text nodes: nothing is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

// Control and direction characters are spelt out, or a file's name could pass for another.
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const spelt = (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
const visible = (text) => (typeof text === "string" ? text.replace(UNSAFE, spelt) : text);
const nodes = (children) => children.flat(Infinity).filter(Boolean).map(visible);
const TYPING_MILLISECONDS = 250;

export function h(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  for (const label of ["ariaLabel", "title"]) if (element[label]) element[label] = visible(element[label]);
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...nodes(children));
export const button = (kind, text, onclick, ariaLabel = null) =>
  h(`button.${kind}`, { type: "button", onclick, ariaLabel }, text);
export const waiting = (text) => h("p.waiting", {}, text);
export const announce = (text) => fill(byId("announcer"), text);
export const emit = (name) => dispatchEvent(new Event(name));
export const isShown = (element) => !document.hidden && element.getClientRects().length > 0;

export const failure = (error, retry) =>
  h(error.away ? "div.failure.away" : "div.failure", { role: "alert" },
    h("p", {}, error.message),
    retry && button("plain", "Try again", retry),
  );

/** As `fill`, but the keyboard stays on the same control, or else near it. */
export function redraw(element, ...children) {
  const name = (control) => control.ariaLabel ?? control.textContent;
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, children);
  if (!focused || focused === document.activeElement) return;
  element.tabIndex = -1;
  const same = [...element.querySelectorAll("button:enabled")].find((each) => name(each) === name(focused));
  (same ?? element).focus({ preventScroll: true });
}

/** Shows what `load` gives, unless something else was asked of the element meanwhile. */
export async function showLoaded(element, load) {
  const turn = (element.turn = {});
  if (!element.hasChildNodes()) fill(element, waiting("Loading…"));
  element.ariaBusy = "true";
  const content = await load().catch((error) => failure(error, () => showLoaded(element, load)));
  if (element.turn !== turn) return;
  element.ariaBusy = null;
  redraw(element, content);
}

/** A handler that does `work` once at a time, and shows any failure in `place`. */
export function action(place, work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    try {
      fill(place);
      await work(event);
    } catch (error) {
      fill(place, failure(error));
      place.scrollIntoView({ block: "nearest" });
    }
    busy = false;
  };
}

/** Its content is made, and so fetched, only when it is first opened. */
export function folded(summary, load) {
  const body = h("div", {});
  const ontoggle = () => body.hasChildNodes() || showLoaded(body, async () => load());
  return h("details", { ontoggle }, h("summary", {}, summary), body);
}

export function onTyping(input, react) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(react, TYPING_MILLISECONDS);
  });
}
