// Elements are made here, and only from text nodes: nothing is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

// Control and direction characters are spelt out, or a file's name could pass for another.
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const spelt = (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
export const visible = (text) => (typeof text === "string" ? text.replace(UNSAFE, spelt) : text);

export function h(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  for (const label of ["ariaLabel", "title"]) if (element[label]) element[label] = visible(element[label]);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(Boolean).map(visible));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...h("div", {}, ...children).childNodes);
export const waiting = (text) => [h("p.faint", {}, text), h("progress", { ariaLabel: text })];
export const failure = (error) => h("p.error", { role: "alert" }, error.message);

/** Shows what `load` gives, unless something else was asked of the element meanwhile. */
export async function showLoaded(element, text, load) {
  const turn = (element.turn = {});
  fill(element, waiting(text));
  const content = await load().catch(failure);
  if (element.turn === turn) fill(element, content);
}

export function openDialog(title, load) {
  byId("dialog-title").textContent = visible(title);
  if (!byId("dialog").open) byId("dialog").showModal();
  return showLoaded(byId("dialog-body"), "Looking it up…", load);
}
