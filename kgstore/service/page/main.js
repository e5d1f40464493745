import * as answers from "./answers.js";
import { call, get, isLoggedIn, logIn } from "./api.js";
import { listDocuments, watchUploads } from "./documents.js";
import { byId, fill, h, showLoaded } from "./dom.js";

const WATCH_MILLISECONDS = 5000;
const HEALTH = {
  ready: "",
  starting: "Loading the models. The first answers will be slow.",
  unavailable: "Neo4j does not answer. Connecting again…",
};

const corpus = () => byId("corpus").value.trim() || undefined;
const clearAnswer = () =>
  fill(byId("answer"), h("p.faint", {}, "The answer will show here, with its quotes and its path."));

function ask(event) {
  event.preventDefault();
  const question = byId("question").value;
  const more = (id) => (byId("more").open ? byId(id).value.trim() : "");
  const [context, lines] = [more("situation"), more("choices")];
  const choices = lines.split("\n").filter((line) => line.trim());
  if (choices.length) show("answer", { question, choices, context, corpus: corpus() }, answers.result);
  else if (context) show("infer", { text: context }, answers.situation);
  else show("ask", { question, corpus: corpus() }, answers.reply);
}

const show = (route, body, draw) =>
  showLoaded(byId("answer"), "Looking for the answer…", async () => {
    const json = await body;
    if (json.choices?.length === 1) throw new Error("Give two or more choices, or none.");
    const { value, notes } = await call("POST", route, { json }).catch((error) => {
      throw error.status === 404 ? new Error("This corpus has no documents yet. Add some first.") : error;
    });
    listQuestions();
    return [draw(value, json.corpus), notes.map((note) => h("p.faint", {}, note))];
  });

/** Without its filters and earlier turns, a stored question would be another one. */
async function withSetting(graph, asked) {
  const { nodes } = await get(`questions/${graph}/graph`, { corpus: asked.corpus });
  const { history = [], filters = "{}" } = nodes.find(({ label }) => label === "Question").properties;
  return { ...asked, ...JSON.parse(filters), history: history.map((text) => ({ role: "user", text })) };
}

function reopen({ id, kind, graph, question, context, corpus: named }) {
  const corpus = named ?? undefined;
  byId("answer").focus();
  if (kind === "open") return show("ask", withSetting(graph, { id, question, corpus }), answers.reply);
  if (kind === "situation") return show("infer", { text: context }, answers.situation);
  return showLoaded(byId("answer"), "Reading the stored answer…", async () => {
    const { result, stale } = await get(`questions/${graph}/explanation`, { corpus });
    return [answers.result(result, corpus), stale && h("p.faint", {}, "Its corpus has changed since.")];
  });
}

async function listQuestions() {
  const found = await get("questions", { limit: 50 }).catch(() => null);
  if (!found) return;
  const items = found.map((entry) =>
    h("li", {},
      h("button.link", { onclick: () => reopen(entry) }, `${entry.context} ${entry.question}`.trim().slice(0, 160)),
      entry.corpus && entry.corpus !== corpus() && h("small", {}, `In ${entry.corpus}`),
    ),
  );
  if (byId("earlier").contains(document.activeElement)) return;
  fill(byId("earlier"), items.length ? items : h("li.faint", {}, "None yet."));
}

async function listCorpora() {
  const names = new Set((await get("corpora").catch(() => [])).map(({ name }) => name));
  fill(byId("corpora"), [...names].map((value) => h("option", { value })));
}

function refresh() {
  listDocuments(corpus());
  listQuestions();
  listCorpora();
}

async function watch() {
  const health = await fetch("health").then((reply) => reply.json()).catch(() => ({}));
  byId("health").textContent = HEALTH[health.status] ?? "The service does not answer.";
  if (isLoggedIn() && !document.hidden) listDocuments(corpus());
  setTimeout(watch, WATCH_MILLISECONDS);
}

function enter() {
  const inside = isLoggedIn();
  byId("login").hidden = inside;
  byId("app").hidden = byId("corpus-field").hidden = !inside;
  byId("corpus").value = localStorage.getItem("kgstore-corpus") ?? "";
  byId(inside ? "question" : "token").focus();
  if (inside) refresh();
}

async function tryCode(code) {
  byId("login-error").textContent = "";
  await logIn(code).catch((error) => (byId("login-error").textContent = error.message));
  byId("token").value = "";
  enter();
}

function arrive() {
  const code = new URLSearchParams(location.hash.slice(1)).get("login");
  history.replaceState(null, "", location.pathname);
  return code ? tryCode(code) : enter();
}

byId("ask").onsubmit = ask;
byId("login").onsubmit = (event) => {
  event.preventDefault();
  tryCode(byId("token").value);
};
byId("corpus").onchange = () => {
  localStorage.setItem("kgstore-corpus", byId("corpus").value);
  refresh();
};
clearAnswer();
addEventListener("loggedout", enter);
addEventListener("changed", () => {
  if (byId("answer").querySelector(".error")) clearAnswer();
  refresh();
});
addEventListener("hashchange", arrive);
watchUploads(corpus);
await arrive();
watch();
