// Marking an answer right or wrong, and saying what it should have been.

import { post, session } from "./api.js";
import { action, button, emit, fill, h, showLoaded } from "./dom.js";
import { citing, opener } from "./quotes.js";
import { clipped } from "./wording.js";

/** `asked` is the request that gave this reply, and `given` any earlier mark. */
export function marking(asked, reply, given = null) {
  const [status, more, trouble] = [h("small", { role: "status" }), h("div", {}), h("div", {})];
  const press = (right) => buttons.forEach((each, n) => (each.ariaPressed = String(right === (n === 0))));

  async function save(right, said, correction) {
    const { id, answer, citations } = reply;
    await post("marks", { ...asked, id, reply: { answer, citations }, right, ...correction });
    press(right);
    fill(status, said);
    fill(more);
    emit("asked");
  }

  async function markWrong() {
    // A second press must not take the place of a mark that says more.
    if (buttons[1].ariaPressed !== "true") await save(false, "Marked wrong.");
    fill(more, correctionForm(asked, reply, trouble, async (correction) => {
      await save(false, "Marked wrong, with what it should have been.", correction);
      buttons[1].focus();
    }));
    more.querySelector("input").focus();
  }

  const buttons = [
    button("plain", "Right", action(trouble, () => save(true, "Marked right."))),
    button("plain", "Wrong", action(trouble, markWrong)),
  ];
  press(given);
  return h("div.marking", {}, h("div.row.wrap", {}, h("small", {}, "Was this right?"), buttons, status), more, trouble);
}

function correctionForm({ question }, reply, trouble, save) {
  const [answer, search] = [h("input", { maxLength: 4000 }), h("input", { type: "search", maxLength: 4000, placeholder: clipped(question) })];
  const [list, chosen] = [h("div", {}), new Map()];
  const option = (hit) => {
    const onchange = ({ target }) => (target.checked ? chosen.set(hit.text, hit) : chosen.delete(hit.text));
    const box = h("input", { type: "checkbox", checked: chosen.has(hit.text), onchange });
    return h("li", {}, h("div.grow", {}, h("label.check", {}, box, h("span", {}, clipped(hit.text, 300))), opener(citing(hit))));
  };
  const options = (hits) => {
    const all = [...chosen.values(), ...hits.filter((hit) => !chosen.has(hit.text))];
    return all.length ? h("ul.rows", {}, all.map(option)) : h("p.faint", {}, "No passage was found. Try other words.");
  };
  const find = () => showLoaded(list, async () =>
    options((await post("search", { question: search.value.trim() || question, corpus: session.corpus })).passages));
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    find();
  };
  fill(list, options(reply.passages.slice(0, 5)));

  const known = h("fieldset", {},
    h("legend", {}, "What should it have been?"),
    h("label", {}, "The right answer", answer),
    h("p", {}, "Tick the passage that should have been given."),
    list,
    h("div.row.correction", {}, h("label.grow", {}, "Look for another passage", search), button("plain", "Find", find)),
  );
  const silent = h("input", { type: "checkbox", onchange: () => (known.disabled = silent.checked) });
  const onsubmit = action(trouble, () => {
    if (silent.checked) return save({ unanswerable: true });
    if (!answer.value.trim() && !chosen.size) throw new Error("Give the right answer, tick a passage, or say that the documents do not answer it.");
    return save({ answer: answer.value, passages: [...chosen.values()] });
  });
  return h("form", { onsubmit }, known,
    h("div.row.wrap", {}, h("label.check.grow", {}, silent, "The documents do not answer this"), h("button.primary", {}, "Save")));
}
