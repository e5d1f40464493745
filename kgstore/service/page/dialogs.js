// The panel in which documents and entities open, and short questions to the user.

import { button, byId, fill, h, showLoaded } from "./dom.js";

const [panel, body] = [byId("panel"), byId("panel-body")];
let views = [];

/** It goes on top of what the panel shows, which Back brings back as it was. */
export function openPanel(title, load) {
  if (!panel.open) views = [];
  if (views.length) Object.assign(views.at(-1), { top: body.scrollTop, focus: document.activeElement });
  const view = { title, content: h("div", {}) };
  views.push(view);
  if (!panel.open) panel.showModal();
  show(view);
  showLoaded(view.content, () => load(view));
}

function show({ title, content, top = 0, focus = byId("panel-title") }) {
  fill(byId("panel-title"), title);
  fill(body, content);
  byId("panel-back").hidden = views.length < 2;
  byId("panel-back").ariaLabel = `Back to ${views.at(-2)?.title ?? "the page"}`;
  body.scrollTop = top;
  focus.focus({ preventScroll: true });
}

export function retitle(view, title) {
  view.title = title;
  if (view === views.at(-1)) fill(byId("panel-title"), title);
}

byId("panel-back").onclick = () => {
  views.pop();
  show(views.at(-1));
};
byId("panel-close").onclick = () => panel.close();
panel.onmousedown = ({ target }) => target === panel && panel.close(); // the backdrop

/** Whether the user agrees. The keyboard starts on a field if there is one, and else on Cancel. */
export function agrees(title, content, verb, kind = "danger") {
  const prompt = byId("prompt");
  const onsubmit = (event) => {
    event.preventDefault();
    prompt.close("yes");
  };
  fill(prompt, h("form", { onsubmit },
    h("h2", { id: "prompt-title" }, title),
    h("p", {}, content),
    h("div.row.end", {}, button("plain", "Cancel", () => prompt.close()), h(`button.${kind}`, {}, verb)),
  ));
  prompt.returnValue = "";
  prompt.showModal();
  return new Promise((resolve) => (prompt.onclose = () => resolve(prompt.returnValue === "yes")));
}
