// Uploading documents, and watching them index.

import { call, get } from "./api.js";
import { byId, failure, fill, h, visible } from "./dom.js";

const MOST_BYTES = 100e6;
const BUSY_MILLISECONDS = 700;
const STATES = { queued: "Reading…", extracting: "Indexing…", failed: "Failed" };

const route = (name) => `documents/${encodeURIComponent(name)}`;
let shown, timer;

export function watchUploads(corpus) {
  const upload = async (files) => {
    fill(byId("sending"));
    for (const file of files) await send(file, corpus());
  };
  byId("choose").onclick = () => byId("files").click();
  byId("files").onchange = ({ target }) => {
    upload([...target.files]);
    target.value = "";
  };
  // On the whole window, or a near miss would make the browser leave for the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("dragging", type === "dragover");
      if (type === "drop") upload([...event.dataTransfer.files]);
    });
  }
}

export async function listDocuments(corpus) {
  clearTimeout(timer);
  const list = byId("documents");
  const turn = (list.turn = {});
  const found = await get("documents", { corpus }).catch((error) => error);
  if (list.turn !== turn) return;
  const text = JSON.stringify([corpus, found, found.message]);
  if (text !== shown) {
    shown = text;
    const focused = list.contains(document.activeElement) && document.activeElement.ariaLabel;
    const none = h("li.faint", {}, "No documents yet.");
    if (found instanceof Error) fill(list, h("li", {}, failure(found)));
    else fill(list, found.length ? found.map((each) => item(each, corpus)) : none);
    [...list.querySelectorAll("button")].find((button) => button.ariaLabel === focused)?.focus();
  }
  if (found.some?.(isBusy)) timer = setTimeout(listDocuments, BUSY_MILLISECONDS, corpus);
}

const isBusy = ({ state }) => state === "queued" || state === "extracting";

async function send(file, corpus) {
  const row = h("li", {}, file.name, h("small", {}, "Sending…"));
  byId("sending").append(row);
  try {
    if (file.size > MOST_BYTES) throw new Error("It is past the limit of 100 MB.");
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Error("It cannot be read. If it is a folder, drop the files that it holds.");
    });
    await call("PUT", route(file.name), { query: { corpus }, body: file });
    row.remove();
  } catch (error) {
    fill(row, file.name, h("small.error", {}, error.message));
  }
  dispatchEvent(new Event("changed"));
}

function item(found, corpus) {
  const { name, state, progress, sentences, notes } = found;
  const onclick = async () => {
    if (!confirm(`Remove ${visible(name)} from the corpus?`)) return;
    await call("DELETE", route(name), { query: { corpus } }).catch((error) =>
      fill(byId("sending"), h("li", {}, failure(error))),
    );
    byId("choose").focus();
    dispatchEvent(new Event("changed"));
  };
  const count = `Indexed, ${sentences.toLocaleString("en")} sentence${sentences === 1 ? "" : "s"}`;
  const remark = state === "failed" ? "small.error" : "small";
  return h("li", {},
    h("div.row", {}, h("span", {}, name), h("button.link", { onclick, ariaLabel: `Remove ${name}` }, "Remove")),
    [STATES[state] ?? count, ...notes].map((text) => h(remark, {}, text)),
    isBusy(found) && h("progress", { ariaLabel: `Indexing ${name}`, ...(progress ? { value: progress } : {}) }),
  );
}
