// Quotes, each with the button that opens its document there.

import { documentRoute, get } from "./api.js";
import { blocks, formsOf } from "./blocks.js";
import { button, h } from "./dom.js";
import { openDocument } from "./reader.js";

const PASSAGES = 3;

export const placeOf = ({ source, page, line }) => `${source}, ${page ? "page" : "line"} ${page ?? line}`;
export const citing = (hit) => ({ ...hit, quote: hit.text });

export const opener = (cited) =>
  h("span.place", {}, button("link", placeOf(cited), () => openDocument(cited)), h("small", {}, cited.heading?.split(" > ").at(-1)));

export const quote = (cited, forms, label) =>
  h("figure", {}, h("blockquote.text", {}, blocks(cited.quote, forms)), h("figcaption", {}, label, opener(cited)));

/** Which of these quotes' lines are code, or a table's. Without it they are still readable. */
export async function formsAround(citations) {
  const around = ({ source, line }) => get(documentRoute(source, "/section"), { line, limit: PASSAGES });
  const found = await Promise.allSettled(citations.map(around));
  return formsOf(found.flatMap(({ value }) => value?.passages ?? []).flatMap(({ sentences }) => sentences));
}

export async function quotes(citations) {
  const forms = await formsAround(citations);
  return citations.map((cited) => quote(cited, forms));
}
