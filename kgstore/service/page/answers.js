// How each outcome of an open question looks.

import { session } from "./api.js";
import { blocks, inline, table } from "./blocks.js";
import { button, folded, h } from "./dom.js";
import { entityButton } from "./entity.js";
import { linkGraph } from "./paths.js";
import { citing, formsAround, opener, placeOf, quote, quotes } from "./quotes.js";
import { openDocument } from "./reader.js";
import { capital, date, listed, number, percent, plain } from "./wording.js";

const COLUMNS = { entity: "Name", document: "Document", type: "Type", date: "Date", sentences: "Mentions", documents: "Documents" };
const LONG_CHARACTERS = 90;

export const outcome = (kind, label, ...content) => h(`div.outcome.${kind}`, {}, h("p.label", {}, label), content);
export const claim = (text) => h(text.length > LONG_CHARACTERS ? "p.claim.long" : "p.claim", {}, inline(text));
export const remarks = (notes) => notes.filter(Boolean).map((note) => h("p.remark", {}, plain(note)));

export async function reply(found) {
  const corrected = Object.values(found.corrected);
  const own = found.outcome === "written" ? found.written.flatMap(({ citations }) => citations) : found.citations;
  const forms = await formsAround([...(found.table ? [] : own), ...found.older]);
  return [
    corrected.length && h("p.remark", {}, `Searched for ${listed(corrected, "conjunction")}.`),
    found.written.length && written(found, forms),
    found.outcome !== "written" && [
      found.written.length && h("p", {}, "That is not a sure answer. Without the language model:"),
      found.table ? counted(found) : found.answer === null ? unsure(found, forms) : await sure(found, forms),
    ],
    remarks([found.note]),
    found.older.length && [h("h4", {}, "An older version says"), found.older.map((cited) => quote(cited, forms))],
    found.passages.length && !found.table && folded("The nearest passages", () => quotes(found.passages.map(citing))),
  ];
}

async function sure(found, forms) {
  const label = ["Answer", h("small", {}, `${percent(found.probability)} sure`)];
  if (["list", "steps"].includes(found.outcome)) {
    // A quote is shown only if it adds to the block and its lead-in.
    const adds = (cited) => cited.quote.split("\n").some((line) => !found.answer.includes(line.trim()) && !line.endsWith(":"));
    return [
      outcome("sure", label, h("div.text", {}, blocks(found.answer, forms))),
      found.citations.map((cited) => (adds(cited) ? quote(cited, forms) : h("p", {}, opener(cited)))),
    ];
  }
  const answer = found.outcome === "verdict" ? capital(found.answer) : found.answer;
  return [
    outcome("sure", label, claim(answer), found.working && h("p", {}, found.working)),
    found.citations.map((cited) => quote(cited, forms)),
    await linkGraph(found.paths[0]?.steps ?? []),
  ];
}

function unsure(found, forms) {
  const missing = found.missing.length && h("p", {}, `The documents never mention ${listed(found.missing, "disjunction")}.`);
  if (found.outcome !== "excerpt") {
    return outcome("absent", "Not found", !found.note && h("p", {}, "Nothing in the documents is on this topic."), missing);
  }
  return [
    outcome("unsure", "No sure answer", h("p", {}, "This is the closest that the documents come. Read it, and judge for yourself."), missing),
    found.citations.map((cited) => quote(cited, forms)),
  ];
}

/** A question over the whole corpus: the rows that were counted, each with a quote. */
function counted({ answer, outcome: kind, working, table: { rows, cypher } }) {
  const tells = (name) => rows.some((row) => row[name] && (name !== "type" || row.type !== rows[0].type));
  const columns = Object.keys(rows[0] ?? {}).filter((name) => name in COLUMNS && tells(name));
  const shown = { entity: entityButton, type: capital, date, sentences: number, documents: number, document: String };
  const cell = (row, name) => {
    const element = h("td", {}, row[name] && shown[name](row[name]));
    element.dataset.label = COLUMNS[name];
    return element;
  };
  return [
    outcome(answer === null ? "absent" : "sure", "Counted in the documents", kind !== "list" && answer && claim(answer), h("p", {}, working)),
    rows.length && h("div.counted", {}, table(
      h("thead", {}, h("tr", {}, columns.map((name) => h("th", {}, COLUMNS[name])), h("th", {}, "Quote"))),
      h("tbody", {}, rows.map((row) => h("tr", {}, columns.map((name) => cell(row, name)), h("td", {}, quote(row))))),
    )),
    session.me.query && folded("The query that counted them", () => h("pre", {}, cypher)),
  ];
}

/** What a language model wrote, or has written so far. */
export function written({ written: sentences, pending, outcome: kind }, forms) {
  const cited = [...new Map(sentences.flatMap(({ citations }) => citations).map((each) => [JSON.stringify(each), each]))];
  const reference = (each) => {
    const n = cited.findIndex(([key]) => key === JSON.stringify(each)) + 1;
    return button("cite", String(n), () => openDocument(each), `Source ${n}: ${placeOf(each)}`);
  };
  const sentence = ({ text, supported, citations }) =>
    h(supported ? "p" : "p.unsupported", {}, h("span", {}, inline(text)), " ", supported ? citations.map(reference) : h("b.tag", {}, "unsupported"));
  const isDraft = pending !== undefined;
  return [
    outcome(isDraft ? "draft" : kind === "written" ? "sure" : "unsure", isDraft ? "Writing…" : "Written by a language model",
      h("div.written", {}, sentences.map(sentence), pending && h("p.faint", {}, pending))),
    !isDraft && cited.map(([, each], n) => quote(each, forms, h("b", {}, `${n + 1}. `))),
  ];
}
