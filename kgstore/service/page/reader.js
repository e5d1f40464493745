// A document, opened at a quote: the text around it, or a PDF's page.

import { documentRoute, download, get, header, send } from "./api.js";
import { blocks, formsOf, rowText } from "./blocks.js";
import { openPanel } from "./dialogs.js";
import { action, button, fill, folded, h, redraw, showLoaded } from "./dom.js";
import { date, dotted } from "./wording.js";

const AROUND = 5;
const FURTHER = 10;
const QUOTE_CHARACTERS = 2000;

export const downloadOriginal = (name) => download(documentRoute(name, "/original"), name);

/** `cited` has a `source`; to open at a place, also a `line`, a `page` and a `quote`. */
export const openDocument = (cited) =>
  openPanel(cited.source, async () => {
    const about = await get(documentRoute(cited.source)).catch((error) => {
      throw error.status === 404 ? new Error("This document is no longer in the corpus.") : error;
    });
    const [view, trouble] = [h("div", {}), h("div", {})];
    const isPdf = /\.pdf$/i.test(cited.source);
    let asPage = isPdf;
    const show = () => {
      fill(toggle, asPage ? "Show the text" : "Show the page");
      fill(view, asPage ? pageView(cited) : textView(cited));
    };
    const toggle = button("plain", "", () => {
      asPage = !asPage;
      show();
    });
    show();
    return [
      h("div.row.wrap", {},
        h("small.grow", {}, dotted(about.title, about.date && date(about.date), about.version && `Version ${about.version}`)),
        h("div.row", {},
          isPdf && toggle,
          about.uploaded && button("plain", "Download", action(trouble, () => downloadOriginal(cited.source))),
        ),
      ),
      trouble,
      view,
    ];
  });

function pageView({ source, page: cited, quote = "" }) {
  const view = h("div", {});
  const turn = (page) =>
    showLoaded(view, async () => {
      const wanted = page === cited ? quote.slice(0, QUOTE_CHARACTERS) : "";
      const reply = await send("GET", documentRoute(source, `/pages/${page}`), { query: { quote: wanted } });
      const [pages, [box]] = [header(reply, "Pages"), header(reply, "Marked")];
      const alt = box ? `Page ${page}, with this marked: ${wanted}` : `Page ${page}`;
      const image = h("img", { src: URL.createObjectURL(await reply.blob()), alt });
      await image.decode();
      URL.revokeObjectURL(image.src);
      const spot = h("span.spot", {});
      spot.style.top = `${100 * (box?.[1] ?? 0)}%`;
      requestAnimationFrame(() => spot.scrollIntoView({ block: box ? "center" : "nearest" }));
      const step = (text, to) => h("button", { disabled: to < 1 || to > pages, ariaLabel: `${text} page`, onclick: () => turn(to) }, text);
      return [
        h("div.pager", {}, step("Previous", page - 1), h("small", {}, `Page ${page} of ${pages}`), step("Next", page + 1)),
        wanted && !box && h("p.notice", {}, "The quote could not be marked on this page. Show the text to see it."),
        h("div.sheet", {}, image, spot),
      ];
    });
  turn(cited ?? 1);
  return view;
}

function textView(cited) {
  const view = h("div", {});
  const read = (query) => get(documentRoute(cited.source, "/section"), query);
  const open = (query) => showLoaded(view, async () => stretch(await read(query), read, cited, "line" in query));
  const contents = folded("Contents", async () => {
    const headings = await get(documentRoute(cited.source, "/outline"));
    const entry = ({ heading, level, start }) => {
      const item = h("li", {}, button("link", heading, () => {
        contents.open = false;
        contents.firstChild.focus();
        open({ offset: start, limit: FURTHER });
      }));
      item.style.marginLeft = `${Math.min(level, 5) - 1}rem`;
      return item;
    };
    return headings.length ? h("ul.contents", {}, headings.map(entry)) : h("p.faint", {}, "It has no headings.");
  });
  open(cited.quote ? { line: cited.line, limit: AROUND } : { limit: FURTHER });
  return [contents, view];
}

/** Some passages, which the reader can extend either way. */
function stretch({ passages, offset, total }, read, cited, isAtQuote) {
  const [text, trouble] = [h("div.text", {}), h("div", {})];
  const more = (label, from, to) => button("plain", label, action(trouble, async () => {
    const found = (await read({ offset: from, limit: to - from })).passages;
    passages = from < offset ? [...found, ...passages] : [...passages, ...found];
    offset = Math.min(from, offset);
    draw();
  }));
  const draw = () => {
    const [shown, end] = [withWholeTables(passages), offset + passages.length];
    const marks = marksIn(shown, cited);
    redraw(text,
      offset > 0 && more("Show earlier text", Math.max(0, offset - FURTHER), offset),
      shown.map((passage, n) => [
        passage.heading && passage.heading !== shown[n - 1]?.heading && h("h3", {}, passage.heading.replaceAll(" > ", " › ")),
        blocks(passage.text, formsOf(passage.sentences), marks[n]),
      ]),
      end < total && more("Show later text", end, end + FURTHER),
    );
  };
  draw();
  const mark = text.querySelector("mark");
  if (isAtQuote) requestAnimationFrame(() => mark?.scrollIntoView({ block: "center" }));
  return [isAtQuote && !mark && h("p.notice", {}, "The quote is not at this place now. The document may have changed."), text, trouble];
}

/** A long table is stored as several passages, each of which repeats its caption and headers. */
function withWholeTables(passages) {
  const joined = [];
  for (const passage of passages) {
    const [above, first] = [joined.at(-1)?.sentences.at(-1), passage.sentences[0]];
    const goesOn = first.cells && above?.block === first.block && String(above.columns) === String(first.columns);
    const lines = passage.text.split("\n");
    const start = goesOn ? lines.indexOf((first.section !== above.section && first.section) || rowText(first.cells)) : -1;
    const before = start >= 0 && joined.pop();
    joined.push(before
      ? { ...before, text: [before.text, ...lines.slice(start)].join("\n"), sentences: [...before.sentences, ...passage.sentences] }
      : passage);
  }
  return joined;
}

/** For each passage, the lines of its sentences that are quoted. Each part of the quote counts once. */
function marksIn(passages, { line, quote = "" }) {
  let left = quote;
  return passages.map(({ sentences }) => sentences.flatMap((sentence) => {
    const own = sentence.cells ? rowText(sentence.cells) : sentence.text;
    const found = sentence.line >= line && [own, sentence.text].find((text) => left.includes(text));
    const isPart = sentence.line === line && left === quote && quote && own.includes(quote);
    if (!found && !isPart) return [];
    left = left.replace(found || quote, "");
    return own.split("\n").map((each) => each.trim());
  }));
}
