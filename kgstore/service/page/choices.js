// How a question with choices, and a situation alone, are answered.

import { claim, outcome } from "./answers.js";
import { folded, h } from "./dom.js";
import { stepGraph } from "./paths.js";
import { citing, quotes } from "./quotes.js";
import { listed, percent } from "./wording.js";

const distinct = (items, key) => [...new Map(items.map((item) => [key(item), item])).values()];

export async function result(found) {
  const byLabel = new Map(found.choices.map((choice) => [choice.label, choice]));
  const { text, probability } = byLabel.get(found.answer);
  const paths = distinct(found.paths.filter(({ steps }) => steps.length), ({ steps }) => JSON.stringify(steps));
  const cited = distinct(paths.flatMap(({ steps }) => steps).filter((step) => step.source), (step) => step.text);
  const label = [found.weak ? "Best guess" : "Answer", h("small", {}, `${percent(probability)} likely`)];
  return [
    outcome(found.weak ? "unsure" : "sure", label, claim(text), h("p.why", {}, why(found, paths, byLabel))),
    h("div.choices", {}, found.choices.map((choice) => [
      h("span", {}, choice.text),
      h("meter", { value: choice.probability, ariaLabel: choice.text }),
      h("small", {}, percent(choice.probability)),
    ])),
    await quotes(cited.map(citing)),
    paths.length && folded("How it got there", () =>
      paths.map((path) => stepGraph(found.context || found.question, path.steps, byLabel.get(path.choice).text))),
  ];
}

function why(found, paths, byLabel) {
  const step = paths.find((path) => path.choice === found.answer)?.steps.at(-1);
  if (found.tied.length) return `Nothing sets ${listed(found.tied.map((label) => byLabel.get(label).text), "conjunction")} apart, so this is only the first of them.`;
  if (found.silent) return "The documents do not bear out any choice, so this is only the one that sounds likeliest.";
  if (found.negated) return "It was chosen because the question asks for the odd one out, and the others are better supported.";
  if (!step || found.direct_decided) return `It was chosen because it follows most naturally from the words of the ${found.context ? "situation" : "question"}.`;
  return step.source ? "It was chosen because the quotes below support it best." : `It was chosen because the situation suggests this: “${step.text}”`;
}

export const situation = ({ inferences }) =>
  outcome("guess", "What the situation suggests",
    h("p", {}, inferences.length ? "These are guesses by common sense, and do not come from the documents." : "Nothing likely follows from it."),
    inferences.length && h("ul", {}, [...new Set(inferences.map(({ steps }) => steps.at(-1).text))].map((text) => h("li", {}, text))),
  );
