// Quotes, the passages around them, and what a corpus says about an entity.

import { get } from "./api.js";
import { fill, h, openDialog } from "./dom.js";

const placeOf = ({ source, page, line }) => `${source}, ${page ? "page" : "line"} ${page ?? line}`;

export const figure = (caption, ...text) =>
  h("figure", {}, h("figcaption", {}, caption), h("blockquote", {}, text));

export const source = (citation, corpus) =>
  [opener(citation, corpus), h("small", {}, citation.heading && ` · ${citation.heading}`)];

export const bare = (citation, corpus) => figure(source(citation, corpus), citation.quote);

/** The quote at once, and then marked within its passage, if the corpus still has that. */
export function quoted(citation, corpus) {
  if (citation.quote.includes("\n")) return bare(citation, corpus); // a list or a table keeps its layout
  const shown = figure(opener(citation, corpus), h("mark", {}, citation.quote));
  around(citation, corpus).then(
    ({ heading, text }) => {
      shown.firstChild.append(h("small", {}, heading && ` · ${heading}`));
      fill(shown.lastChild, text);
    },
    () => {}, // its button gives the reason
  );
  return shown;
}

export const passage = (hit) =>
  figure(h("small", {}, placeOf(hit), hit.heading && ` · ${hit.heading}`), hit.text);

export const openEntity = (name, corpus) =>
  openDialog(name, async () => {
    const rows = await get("entities", { name, corpus });
    if (!rows.length) return h("p.faint", {}, "The documents have no entity of this name.");
    return rows.map((row) => figure(opener({ ...row, quote: row.sentence }, corpus), row.sentence));
  });

function opener(citation, corpus) {
  const onclick = () =>
    openDialog(placeOf(citation), async () => {
      const { heading, text } = await around(citation, corpus);
      return figure(h("small", {}, heading), text);
    });
  return h("button.link", { onclick, title: "Open the passage" }, placeOf(citation));
}

async function around({ source, line, quote }, corpus) {
  const rows = await get("passages", { source, line, corpus });
  // A quote may run over several sentences, items or rows.
  const isQuoted = (row) => row.line >= line && (quote.includes(row.quote) || quote === row.sentence);
  const starts = rows.filter((row) => row.line === line);
  const cited = starts.find(isQuoted) ?? starts.find((row) => row.form === "row");
  if (!cited) throw new Error("The corpus no longer has this passage, or has not indexed it.");
  const sentences = rows.filter((row) => row.passage === cited.passage);
  const text = sentences.flatMap((row, n) => [
    n > 0 && (row.form === "prose" && sentences[n - 1].form === "prose" ? " " : "\n"),
    row === cited || isQuoted(row) ? h("mark", {}, row.sentence) : row.sentence,
  ]);
  return { heading: cited.heading || cited.title, text };
}
