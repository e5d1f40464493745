// Choosing a corpus, of those that the token has.

import { get, session } from "./api.js";
import { agrees } from "./dialogs.js";
import { byId, emit, fill, h } from "./dom.js";

const CHOSEN = "kgstore-corpus";
const select = byId("corpus");
const existing = async () => (await get("corpora").catch(() => [])).map(({ name }) => name);
let names = [];

function draw() {
  const all = [...new Set([...(session.me.corpora ?? names), session.corpus])].sort();
  if (all.join("\n") !== [...select.options].map(({ value }) => value).join("\n")) {
    fill(select, all.map((value) => h("option", { value }, value)));
  }
  select.value = session.corpus;
}

function choose(name) {
  const isOther = name !== session.corpus;
  session.corpus = name;
  draw();
  if (isOther) emit("corpus");
}

function remember(name) {
  localStorage.setItem(CHOSEN, name);
  choose(name);
}

/** The last that was chosen here; or else one that has documents. */
export async function chooseFirst() {
  const { corpus: usual, corpora: allowed, read_only } = session.me;
  const last = session.corpus ?? localStorage.getItem(CHOSEN);
  names = await existing();
  byId("new-corpus").hidden = read_only || Boolean(allowed);
  const mayStay = last && (allowed?.includes(last) ?? (!read_only || names.includes(last)));
  choose(mayStay ? last : names.includes(usual) ? usual : (names[0] ?? usual));
}

async function relist() {
  const found = await existing();
  if (found.length) names = found;
  if (session.me) draw();
}

select.onchange = () => remember(select.value);
select.onfocus = relist;
byId("new-corpus").onclick = async () => {
  const name = h("input", { required: true, maxLength: 200, pattern: ".*\\S.*", autocomplete: "off" });
  const content = ["A corpus is a set of documents that are asked together.", h("label", {}, "Its name", name)];
  if (!(await agrees("New corpus", content, "Create", "primary"))) return;
  remember(name.value.trim());
  location.hash = "documents";
};
addEventListener("changed", relist);
