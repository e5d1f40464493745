// A document's text, with its lists, tables and code drawn as such.

import { h } from "./dom.js";

const ITEM = /^( *)([-*•]|\d+(?:\.\d+)*[.)]|\(\w{1,4}\)|[a-z][.)]) (.*)$/;
const FIGURE = /^[-−(]?[$€£]?\s?\(?[\d.,]+\s?[%)]*$/;

export const rowText = (cells) => cells.join(" | ").trim();

/** By a line's text, what these sentences show it to be. Text alone does not tell code from prose. */
export function formsOf(sentences) {
  const forms = new Map();
  for (const { form, text, cells, columns = [], section } of sentences) {
    if (form === "code") for (const line of text.split("\n")) forms.set(line.trim(), { kind: "code" });
    if (!cells) continue;
    const names = columns.map((name) => name.replaceAll(" > ", " "));
    if (section) forms.set(section, { kind: "row", span: cells.length });
    forms.set(rowText(cells), { kind: "row", cells });
    if (names.some(Boolean)) forms.set(rowText(names), { kind: "row", cells: names, isHead: true });
  }
  return forms;
}

/** `marks` are the lines, or the parts of lines, to mark. */
export function blocks(text, forms = new Map(), marks = []) {
  const runs = [];
  for (const line of text.split("\n").map((each, n, all) => lineOf(each, forms, [all[n - 1], all[n + 1]]))) {
    const run = runs.at(-1);
    if (run && (run[0].kind === line.kind ? !line.isHead : !line.text.trim() && run[0].kind === "code")) run.push(line);
    else runs.push([line]);
  }
  return runs.map((run) => DRAW[run[0].kind](run, marks));
}

function lineOf(text, forms, neighbours) {
  const known = text.trim() && forms.get(text.trim());
  if (known && (!known.span || forms.get(neighbours[1]?.trim())?.cells)) return { ...known, text };
  const [, indent, marker, words] = text.match(ITEM) ?? [];
  if (marker) return { kind: "item", text: words, marker, depth: indent.length };
  const isRow = text.includes(" | ") && neighbours.some((other) => other?.includes(" | "));
  return isRow ? { kind: "row", text, cells: text.split("|").map((cell) => cell.trim()) } : { kind: "prose", text };
}

const DRAW = {
  prose: (lines, marks) => lines.map(({ text }) => text.trim() && h("p", {}, marked(text, marks, inline))),
  code: (lines, marks) => h("pre", {}, h("code", {}, lines.map(({ text }, n) => [n && "\n", marked(text, marks)]))),
  item: list,
  row: (lines, marks) => table(lines.map((line) => row(line, marks))),
};

function list(items, marks) {
  const tops = [];
  for (const item of items) {
    if (tops.length && item.depth > items[0].depth) tops.at(-1).inner.push(item);
    else tops.push({ ...item, inner: [] });
  }
  const isBullet = (marker) => marker.length === 1;
  return h(isBullet(items[0].marker) ? "ul" : "ol", {}, tops.map(({ text, marker, inner }) => {
    const element = h("li", {}, marked(text, marks, inline), inner.length && list(inner, marks));
    // The file's own numbers, since steps refer to one another by them.
    element.style.listStyleType = isBullet(marker) ? "disc" : `"${marker} "`;
    return element;
  }));
}

function row({ text, cells, isHead, span }, marks) {
  if (span) return h("tr", {}, h("td.section", { colSpan: span }, text.replaceAll(" > ", " › ")));
  const isMarked = !isHead && marks.includes(text.trim());
  return h("tr", {}, cells.map((cell) => {
    const content = isMarked && cell ? h("mark", {}, inline(cell)) : inline(cell);
    return h(`${isHead && cell ? "th" : "td"}${FIGURE.test(cell) ? ".figure" : ""}`, {}, content);
  }));
}

/** A wide one scrolls, also by keyboard. */
export const table = (...rows) => h("div.scroll", { tabIndex: 0, role: "group", ariaLabel: "Table" }, h("table", {}, rows));

export const inline = (text) => text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? h("code", {}, part) : part));

function marked(text, marks, draw = (same) => same) {
  const mark = marks.find((each) => each && text.includes(each));
  if (!mark) return draw(text);
  const start = text.indexOf(mark);
  const [before, after] = [text.slice(0, start), text.slice(start + mark.length)];
  const others = marks.filter((each) => each !== mark);
  return [marked(before, others, draw), h("mark", {}, draw(mark)), marked(after, others, draw)];
}
