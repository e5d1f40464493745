// The user's earlier questions on this corpus.

import { call, remove, session } from "./api.js";
import { describe } from "./composer.js";
import { agrees } from "./dialogs.js";
import { action, announce, button, byId, h, isShown, onTyping } from "./dom.js";
import { paged, rows } from "./paging.js";
import { clipped, day, dotted } from "./wording.js";

const [box, search] = [byId("history"), byId("history-search")];
const wide = matchMedia("(min-width: 56rem)");
let reopen;

const list = paged(byId("history-list"), {
  name: "questions",
  limit: 15,
  load: async (page) => ({ ...(await call("GET", "history", { query: { ...page, search: search.value } })), search: search.value }),
  draw(found) {
    byId("forget-all").hidden = !found.length || Boolean(search.value);
    return rows(found, item, search.value ? "No question matches." : "None yet.");
  },
});

function item(entry) {
  const text = clipped(`${entry.context} ${entry.question}`.trim());
  const trouble = h("div", {});
  const open = () => {
    box.open = wide.matches;
    reopen(entry);
  };
  const forget = action(trouble, async () => {
    await remove(`questions/${entry.key}`, { corpus: entry.corpus ?? undefined });
    announce("The question is deleted.");
    await list.refresh();
  });
  const mark = entry.right !== null && (entry.right ? "marked right" : "marked wrong");
  return h("li", {},
    h("div.grow", {},
      button("entry", text, open),
      h("small", {}, dotted(day(entry.asked_at), clipped(describe(entry.filters)), mark, entry.changed && "documents changed since")),
      trouble,
    ),
    button("quiet", "×", forget, `Delete the question ${text}`),
  );
}

export const onOpen = (handler) => (reopen = handler);
export const refresh = () => session.me && box.open && isShown(box) && list.refresh();

export function clear() {
  search.value = "";
  list.clear();
}

byId("forget-all").onclick = action(byId("trouble"), async () => {
  if (!(await agrees(`Delete all your questions in ${session.corpus}?`, "Your marks stay. This cannot be undone.", "Delete"))) return;
  await remove("questions");
  await list.refresh();
  search.focus();
});
// On a phone it is folded away, so that the answer has the screen.
(wide.onchange = () => (box.open = wide.matches))();
box.ontoggle = refresh;
onTyping(search, list.fromStart);
addEventListener("asked", refresh);
