// The screen that lists a corpus's documents.

import { call, documentRoute, remove, session } from "./api.js";
import { agrees } from "./dialogs.js";
import { action, announce, button, byId, emit, fill, h, isShown, onTyping } from "./dom.js";
import { paged, rows } from "./paging.js";
import { downloadOriginal, openDocument } from "./reader.js";
import { count, date, dotted, number, plain, size } from "./wording.js";

const BUSY_MILLISECONDS = 1000;
const STATES = { queued: "Reading…", extracting: "Indexing…", failed: "Could not be read" };
const search = byId("documents-search");
let timer;

const list = paged(byId("documents-list"), {
  name: "documents",
  limit: 25,
  async load(page) {
    const found = await call("GET", "documents", { query: { ...page, search: search.value, failed_first: true } });
    clearTimeout(timer);
    if (found.counts.queued + found.counts.extracting) timer = setTimeout(poll, BUSY_MILLISECONDS);
    return { ...found, search: search.value };
  },
  draw(found, { total, counts: { queued, extracting, failed } }) {
    const busy = queued + extracting;
    fill(byId("documents-counts"), dotted(failed && `${number(failed)} failed`, busy && `${number(busy)} under way`, total && count(total, "document")));
    return rows(found, item, search.value ? "No document matches." : "No documents yet.");
  },
});

function item(found) {
  const { name, state, progress, notes, stored, uploaded, supersedes } = found;
  const failed = state === "failed";
  const trouble = h("div", {});
  const act = (text, work, label = `${text} ${name}`) => button("quiet", text, action(trouble, work), label);
  const facts = dotted(found.date && date(found.date), found.size && size(found.size), supersedes.length && `Newer than ${supersedes.join(", ")}`);
  return h(failed ? "li.failed" : "li", {},
    h("div.grow", {},
      stored ? button("link", name, () => openDocument({ source: name })) : h("span", {}, name),
      h("small", {}, STATES[state] ?? dotted("Ready", facts)),
      notes.map((note) => h(failed ? "small.error" : "small", {}, plain(note))),
      state === "extracting" && h("progress", { ariaLabel: `Indexing ${name}`, ...(progress ? { value: progress } : {}) }),
      trouble,
    ),
    h("div.row", {},
      stored && uploaded && act("Download", () => downloadOriginal(name)),
      !session.me.read_only && (failed
        ? act("Dismiss", () => removed(documentRoute(name, "/failure"), "The failure is dismissed."), `Dismiss the failure of ${name}`)
        : act("Remove", async () => (await isSure(name)) && removed(documentRoute(name), `${name} is removed.`))),
    ),
  );
}

const isSure = (name) => agrees(`Remove ${name}?`, "Answers will no longer use it, for anyone. This cannot be undone.", "Remove");

async function removed(route, said) {
  await remove(route);
  announce(said);
  emit("changed");
}

const poll = () => isShown(search) && list.poll();
export const show = list.refresh;

export function clear() {
  search.value = "";
  fill(byId("documents-counts"));
  list.clear();
}

onTyping(search, list.fromStart);
addEventListener("tick", poll);
for (const event of ["changed", "arrived"]) addEventListener(event, () => isShown(search) && list.refresh());
