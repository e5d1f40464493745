// How each kind of answer looks.

import { h } from "./dom.js";
import { linkGraph, stepGraph } from "./paths.js";
import { bare, passage, quoted, source } from "./sources.js";

const percent = (probability) => `${Math.round(100 * probability)}%`;
const verdict = (text, probability) =>
  h("p.verdict", {}, text, probability !== undefined && h("small", {}, `${percent(probability)} likely`));

const listed = (words, type) => new Intl.ListFormat("en", { type }).format(words.map((word) => `“${word}”`));

export function reply(found, corpus) {
  const corrected = Object.values(found.corrected);
  return [
    h("p.faint", {}, found.question),
    corrected.length && h("p", {}, `Searched for ${listed(corrected, "conjunction")}.`),
    found.answer === null ? unsure(found, corpus) : sure(found, corpus),
    found.note && h("p", {}, found.note),
    found.older.length && h("h3", {}, "An older version says"),
    found.older.map((citation) => bare(citation, corpus)),
    found.passages.length && h("details", {}, h("summary", {}, "The nearest passages"), found.passages.map(passage)),
  ];
}

function sure(found, corpus) {
  if (["list", "steps"].includes(found.outcome)) {
    // As the file has it, since steps may refer to one another by their numbers.
    return [h("p.block", {}, found.answer), found.citations.map((citation) => h("p", {}, source(citation, corpus)))];
  }
  const chains = found.paths.slice(0, 1).flatMap((path) => linkGraph(path, corpus));
  return [
    verdict(found.answer, found.probability),
    found.working && h("p", {}, found.working),
    chains.length && h("h3", {}, "The path"),
    chains,
    h("h3", {}, "Quotes"),
    found.citations.map((citation) => quoted(citation, corpus)),
  ];
}

const unsure = (found, corpus) => [
  found.outcome === "excerpt"
    ? [verdict("No sure answer"), h("h3", {}, "The documents say"), found.citations.map((citation) => bare(citation, corpus))]
    : [verdict("Not found"), !found.note && h("p", {}, "Nothing in the documents is on this topic.")],
  found.missing.length && h("p", {}, `The documents never mention ${listed(found.missing, "disjunction")}.`),
];

export function result(found, corpus) {
  const byLabel = new Map(found.choices.map((choice) => [choice.label, choice]));
  const { text, probability } = byLabel.get(found.answer);
  const start = found.context || found.question;
  const distinct = (items, key) => [...new Map(items.map((item) => [key(item), item])).values()];
  const paths = distinct(found.paths.filter((path) => path.steps.length), (p) => JSON.stringify(p.steps));
  const cited = distinct(paths.flatMap((path) => path.steps).filter((s) => s.source), (s) => s.text);
  return [
    h("p.faint", {}, `${found.context} ${found.question}`),
    verdict(text, probability),
    found.weak && h("p", {}, found.silent
      ? "The documents do not bear this out, so it is the models' guess."
      : "The evidence for this answer is weak."),
    found.negated && h("p", {}, "It asks for the odd one out, so the paths bear out the others."),
    h("div.choices", {}, found.choices.map((choice) => [
      h("span", {}, choice.text),
      h("meter", { value: choice.probability, ariaLabel: choice.text }),
      h("span.faint", {}, percent(choice.probability)),
    ])),
    found.direct_decided && h("p", {}, "The direct score, from the question's own text, decided."),
    h("h3", {}, "The strongest paths"),
    paths.map((path) => stepGraph(start, path.steps, byLabel.get(path.choice).text)),
    !paths.length && h("p.faint", {}, "None: it comes from the question's own text."),
    cited.length && h("h3", {}, "Quotes"),
    cited.map((step) => quoted({ ...step, quote: step.text }, corpus)),
  ];
}

export const situation = (found) => [
  h("p.faint", {}, "With no choices to pick from, this is what the situation suggests."),
  found.inferences.map((inference) => stepGraph(inference.steps[0].sentence ?? found.text, inference.steps)),
];
