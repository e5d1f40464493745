// The form in which a question is put, with its filters, choices and situation.

import { get } from "./api.js";
import { byId, fill, h, onTyping } from "./dom.js";
import { dotted } from "./wording.js";

const MOST_CHOICES = 26;
const text = (id) => byId(id).value.trim();
const parts = (given, separator) => given.split(separator).map((part) => part.trim()).filter(Boolean);
const pairsOf = (where = {}) => Object.entries(where).map((pair) => pair.join(" = ")).join("; ");

export const describe = ({ source, where, since, until }) =>
  dotted(source?.length && `in ${source.join(" or ")}`, pairsOf(where), since && `since ${since}`, until && `until ${until}`);

function filters() {
  const pairs = parts(text("where"), ";").map((pair) => pair.match(/^(.+?)\s*[=:]\s*(.+)$/)?.slice(1));
  if (pairs.includes(undefined)) throw new Error("Write a field and its value like this: team = finance.");
  return {
    source: text("source") ? parts(text("source"), ";") : undefined,
    where: pairs.length ? Object.fromEntries(pairs) : undefined,
    since: text("since") || undefined,
    until: text("until") || undefined,
  };
}

export function setFilters({ source = [], where, since = "", until = "" }) {
  for (const [id, value] of Object.entries({ source: source.join("; "), where: pairsOf(where), since, until })) byId(id).value = value;
  countFilters();
}

/** Filters stay in force while they are folded away, so that must show. */
function countFilters() {
  const set = ["source", "where", "since", "until"].filter(text).length;
  fill(byId("filters-set"), set && [" ", h("b.tag", {}, `${set} on`)]);
}

function read() {
  const more = (id) => (byId("more").open ? text(id) : "");
  const [question, context, choices] = [text("question"), more("situation"), parts(more("choices"), "\n")];
  if (!question && (choices.length || !context)) throw new Error("Type a question first.");
  if (choices.length === 1) throw new Error("Give two or more choices, or none.");
  if (choices.length > MOST_CHOICES) throw new Error(`Give up to ${MOST_CHOICES} choices.`);
  return { question, context, choices, filters: filters() };
}

export function onAsk(ask) {
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    fill(byId("composer-error"));
    try {
      ask(read());
      byId("question").value = "";
      byId("filters").open = false;
    } catch (error) {
      fill(byId("composer-error"), error.message);
    }
  };
}

byId("filters").oninput = countFilters;
byId("clear-filters").onclick = () => setFilters({});
onTyping(byId("source"), async () => {
  const found = await get("documents", { search: text("source"), limit: 8 }).catch(() => []);
  fill(byId("sources"), found.map(({ name }) => h("option", { value: name })));
});
