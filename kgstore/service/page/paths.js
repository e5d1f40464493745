// Paths, drawn as chains of nodes and labelled arrows.

import { get } from "./api.js";
import { button, h } from "./dom.js";
import { openEntity } from "./entity.js";

const RELATIONS = {
  xIntent: "wanted", xNeed: "needed", xAttr: "is seen as", xWant: "then wants",
  xReact: "then feels", xEffect: "as a result", oWant: "others want", oReact: "others feel",
  oEffect: "for others", isAfter: "comes after", isBefore: "comes before", HinderedBy: "hindered by",
  Causes: "causes", xReason: "because", HasSubEvent: "involves", HasPrerequisite: "requires",
  ObjectUse: "used for", AtLocation: "found at", MadeUpOf: "made of", HasProperty: "usually",
  CapableOf: "can", Desires: "wants", NotDesires: "avoids", IsA: "is a",
};

const bare = (name) => name.replace(/^(the|an?|…) /i, "").toLowerCase();
const node = (text) => h("li", {}, h("span.node", {}, text));
const edge = (label, back) =>
  h(back ? "li.edge.back" : "li.edge", back ? { ariaLabel: `${label}, read backwards` } : {}, label);
const chain = (parts) => h("ol.path", { ariaLabel: "Path" }, parts);

/** A part of a sentence need not be an entity, and only one that is gets a button. */
async function entityNode(text) {
  const [found] = await get("entities", { name: text.replace(/^… |…$/g, ""), limit: 1 }).catch(() => []);
  return found ? h("li", {}, button("node", text, () => openEntity(found.entity))) : node(text);
}

/** Each link is "subject → relation → object". One that touches the last one's end goes on from it. */
export function linkGraph(steps) {
  const chains = [];
  let last = null;
  for (const step of steps.filter(({ relation }) => relation === "link")) {
    const [start, ...rest] = step.text.split(" → ");
    const end = rest.pop();
    const back = end !== undefined && bare(end) === last;
    const [from, to] = back ? [end, start] : [start, end];
    if (bare(from) !== last) chains.push([entityNode(from)]);
    if (to) chains.at(-1).push(edge(rest.join(" ") || "mentions", back), entityNode(to));
    last = bare(to ?? from);
  }
  return Promise.all(chains.map(async (parts) => chain(await Promise.all(parts))));
}

/** From the situation, through inferences or sentences, to a choice. */
export function stepGraph(start, steps, choice) {
  const parts = [node(start)];
  for (const step of steps) {
    parts.push(edge(step.source ? "finds" : (RELATIONS[step.relation] ?? step.relation)), node(step.text));
  }
  return chain([...parts, edge("supports"), node(choice)]);
}
