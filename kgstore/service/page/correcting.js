// The corrections that can be made to an entity.

import { post, remove, session } from "./api.js";
import { action, button, emit, h } from "./dom.js";
import { capital } from "./wording.js";

const TYPES = ["person", "organisation", "place", "product", "other"];
export const typeOptions = (chosen) => TYPES.map((value) => h("option", { value, selected: value === chosen }, capital(value)));

/** `show(name, notice)` draws an entity anew. */
export function correcting({ name, type, spellings }, show) {
  const trouble = h("div", {});

  function form(route, verb, fields, change) {
    const onsubmit = action(trouble, async () => {
      const { said, shown = name, ...json } = { name, ...change() };
      await post(`entities/${route}`, { ...json, corpus: session.corpus });
      emit("corrected");
      const place = h("div", {});
      const undo = action(place, async () => {
        await remove("corrections", { name: json.name });
        emit("corrected");
        show(name, h("p.notice", { role: "status" }, "The correction is undone."));
      });
      show(shown, [h("p.notice", { role: "status" }, said, " ", button("link", "Undo", undo)), place]);
    });
    const labelled = Object.entries(fields).map(([label, field]) => h("label.grow", {}, label, field));
    return h("form.row.wrap.correction", { onsubmit }, labelled, h("button", {}, verb));
  }

  const input = (required) => h("input", { required, maxLength: 200, autocomplete: "off" });
  const others = [...new Set(spellings.map(({ text }) => text))].filter((text) => text !== name);
  const kind = h("select", {}, typeOptions(type));
  const spelling = h("select", {}, others.map((value) => h("option", { value }, value)));
  const [into, source, called] = [input(true), input(true), input(false)];
  return [
    form("retype", "Change the type", { "Its type": kind }, () => ({ type: kind.value, said: `Its type is now ${kind.value}.` })),
    form("merge", "Join them", { "It is the same as": into }, () => (
      { into: into.value, shown: into.value, said: `${name} is now joined to ${into.value}.` })),
    others.length && form("split", "Separate it", { "This spelling means something else": spelling }, () => (
      { name: spelling.value, said: `${spelling.value} now stands alone.` })),
    form("split", "Tell them apart", { "It is another one in this document": source, "Call that one": called }, () => (
      { source: source.value, called: called.value || undefined, said: `In ${source.value} it is now another entity.` })),
    trouble,
  ];
}
