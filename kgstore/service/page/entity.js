// One entity: its type, its spellings, and what the documents say about it in order of date.

import { call, get, session } from "./api.js";
import { correcting } from "./correcting.js";
import { openPanel, retitle } from "./dialogs.js";
import { button, folded, h, showLoaded } from "./dom.js";
import { paged, rows } from "./paging.js";
import { quote } from "./quotes.js";
import { capital, count, date, dotted } from "./wording.js";

const DATED_BY = { sentence: "stated here", section: "the section's date", document: "the document's date" };
const REASONS = {
  spelling: "spelt almost the same",
  "middle name": "the same but for a middle name",
  "short name": "a short form of the name",
  "legal form": "the same but for “Ltd” or the like",
  namesake: "told apart from others of this name",
  definition: "the documents define it so",
  initials: "its initials",
  handle: "its handle",
  user: "someone corrected it",
};

export const entityButton = (name) => button("link", name, () => openEntity(name));
export const openEntity = (name) => openPanel(name, (view) => entity(view, name));

async function entity(view, name, notice) {
  const all = await get("entity", { name }).catch((error) => {
    throw error.status === 404 ? new Error("The documents no longer name this.") : error;
  });
  const found = all.find((each) => each.name === name) ?? all[0];
  const { type, documents, first, last, spellings } = found;
  const others = all.filter((each) => each !== found);
  const period = first && [...new Set([first, last])].map(date).join(" to ");
  retitle(view, found.name);
  return [
    notice,
    h("p", {}, h("span.tag", {}, capital(type ?? "other")), " ", h("small", {}, dotted(`In ${count(documents, "document")}`, period))),
    others.length && h("p", {}, "The name may also mean ", others.map((each, n) => [n && ", ", entityButton(each.name)])),
    folded(`Written in ${count(new Set(spellings.map(({ text }) => text)).size, "way")}`, () => h("ul", {}, spellings.map(spelling))),
    !session.me.read_only && folded("Correct this entity", () =>
      correcting(found, (shown, done) => showLoaded(view.content, () => entity(view, shown, done)))),
    h("h3", {}, "Timeline and facts"),
    timeline(found.name),
  ];
}

const spelling = ({ text, mentions, reason }) =>
  h("li", {}, text, " ", h("small", {}, dotted(count(mentions, "time"), REASONS[reason] ?? reason)));

function timeline(name) {
  const element = h("div.timeline", {});
  const load = async (page) => {
    const { value } = await call("GET", "timeline", { query: { name, ...page } });
    return { value: value.rows, total: value.total };
  };
  const draw = (found) => rows(found, moment, "The documents name it only in headings.");
  paged(element, { name: "facts", limit: 10, load, draw }).refresh();
  return element;
}

const moment = (row) =>
  h("li", {},
    h("div.when", {}, h("b", {}, row.date ? date(row.date) : "No date"), h("small", {}, DATED_BY[row.date_from])),
    h("div.grow", {}, quote(row), row.tuples.length && h("ul.facts", { ariaLabel: "Facts" }, row.tuples.map(fact))),
  );

/** From "(subject; relation; object; T: time)". */
function fact(stated) {
  const [subject, relation, ...rest] = stated.replace(/^\((.*)\)$/s, "$1").split("; ");
  return h("li", {}, subject, " ", h("b", {}, relation), " ", rest.map((part) => part.replace(/^[TL]: ?/, "")).join(" · "));
}
