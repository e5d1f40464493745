// Taking files, and the summary of what became of them. What needs the user comes first.

import { session } from "./api.js";
import { button, byId, failure, fill, h, redraw } from "./dom.js";
import { add, drop, inState, sendAll, uploads } from "./uploads.js";
import { count, dotted, number } from "./wording.js";

let shown;

export function draw() {
  const [failed, taken] = [inState("failed", "unsent", "lost"), inState("taken")];
  const [sending, busy, added] = [inState("waiting", "sending"), inState("sent", "read"), inState("added")];
  const where = (some) => [...new Set(some.map(({ corpus }) => corpus))].join(" and ");
  byId("tray").hidden = !uploads.length;
  byId("tray").classList.toggle("troubled", failed.length > 0);
  fill(byId("tray-summary"), dotted(
    failed.length && `${count(failed.length, "file")} not added`,
    taken.length && `${count(taken.length, "name")} already taken`,
    sending.length && `Sending ${count(sending.length, "file")} to ${where(sending)}`,
    busy.length && `Indexing ${count(busy.length, "file")}`,
    added.length && `${count(added.length, "file")} added to ${where(added)}`,
  ));
  byId("tray-progress").hidden = !sending.length && !busy.length;
  byId("tray-close").hidden = !failed.length && !added.length;

  const renamed = uploads.filter((upload) => upload.renamed && !upload.reason);
  const text = JSON.stringify([session.corpus, failed, taken, renamed]);
  if (text === shown) return; // or a click under way would be lost
  shown = text;
  const unsent = inState("unsent");
  redraw(byId("tray-problems"),
    list("Not added", failed.map((upload) => row(upload, h("small.error", {}, upload.reason)))),
    unsent.length && button("plain", "Send again", () => sendAll(unsent)),
    list("Names already taken", taken.map((upload) => row(upload, h("small", {}, takenBy(upload)), choices([upload], upload.name)))),
    taken.length > 1 && h("div.row.wrap", {}, h("span.grow", {}, `For all ${number(taken.length)} names:`), choices(taken, "all")),
    list("Renamed", renamed.map((upload) => row(upload, h("small", {}, "Both are kept. This is the new one's name.")))),
  );
}

const list = (ariaLabel, rows) => rows.length && h("ul.rows", { tabIndex: 0, ariaLabel }, rows);

const takenBy = ({ replaceable }) =>
  `A document of this name is already there.${replaceable ? "" : " It was not uploaded, so it cannot be replaced here."}`;

const row = ({ name, corpus }, remark, buttons) =>
  h("li", {}, h("div.grow", {}, name, corpus !== session.corpus && ` (${corpus})`, remark), buttons);

function choices(some, name) {
  const replaceable = some.filter((upload) => upload.replaceable);
  return h("div.row", {},
    replaceable.length && button("plain", "Replace", () => sendAll(replaceable, "replace"), `Replace ${name}`),
    button("plain", "Keep both", () => sendAll(some, "rename"), `Keep both of ${name}`),
    button("quiet", "Skip", () => drop(some), `Skip ${name}`),
  );
}

function take(files) {
  if (!session.me) return;
  if (session.me.read_only) return fill(byId("trouble"), failure(new Error("You can read this corpus, but not add to it.")));
  add([...files]);
  byId("tray").scrollIntoView({ block: "nearest" });
}

byId("tray-close").onclick = () => {
  drop(inState("failed", "unsent", "lost", "added"));
  document.querySelector("nav [aria-current]").focus();
};
byId("choose").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  take(target.files);
  target.value = "";
};
// On the whole window, or a near miss would make the browser leave for the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files);
  });
}
addEventListener("uploads", draw);
