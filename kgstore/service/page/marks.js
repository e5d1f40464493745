// The screen that lists marks, and exports them.

import { remarks } from "./answers.js";
import { call, download, remove } from "./api.js";
import { action, button, byId, fill, h } from "./dom.js";
import { paged, rows } from "./paging.js";
import { clipped, day, dotted } from "./wording.js";

const whose = () => ({ everyone: byId("everyone").checked });
const notes = byId("export-notes");

const list = paged(byId("marks-list"), {
  name: "marks",
  limit: 25,
  load: (page) => call("GET", "marks", { query: { ...page, ...whose() } }),
  draw(found) {
    byId("export").disabled = !found.length;
    return rows(found, item, "None yet. Under each answer, you can say whether it was right.");
  },
});

function item({ key, question, right, given, answer, passages, unanswerable, person, marked_at }) {
  const takeBack = action(notes, () => remove(`marks/${key}`, whose()).then(list.refresh));
  const line = (label, text) => text && h("small", {}, `${label}: ${clipped(text)}`);
  return h("li", {},
    h("div.grow", {},
      h(right ? "span.tag.right" : "span.tag.wrong", {}, right ? "Right" : "Wrong"), " ", clipped(question),
      line("It said", given),
      !right && [line("It should say", answer), passages.map(({ source, quote }) => line(`It should quote ${source}`, quote))],
      unanswerable && h("small", {}, "The documents do not answer it."),
      !right && !answer && !passages.length && !unanswerable && h("small", {}, "It does not say what is right, so the export leaves it out."),
      h("small", {}, dotted(whose().everyone && (person || "Owner"), day(marked_at))),
    ),
    button("quiet", "Delete", takeBack, `Delete the mark on ${clipped(question)}`),
  );
}

export const show = list.refresh;

export function clear() {
  fill(notes);
  list.clear();
}

byId("everyone").onchange = list.fromStart;
byId("export").onclick = action(notes, async () => fill(notes, remarks(await download("marks/export", "marks.jsonl", whose()))));
