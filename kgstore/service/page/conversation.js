// The screen for asking: a conversation, with the earlier questions beside it.

import { call, session } from "./api.js";
import { describe, onAsk, setFilters } from "./composer.js";
import { byId, fill, h, isShown } from "./dom.js";
import * as earlier from "./history.js";
import * as requests from "./requests.js";
import { Turn } from "./turn.js";
import { clipped, count } from "./wording.js";

const [MOST_TURNS, TURN_CHARACTERS] = [20, 4000];
let turns = [];
/** The user's turns before a question that was reopened. */
let opening = [];
let isChecking = false;

function history() {
  const said = turns.filter((turn) => turn.isOpen && !turn.failed).flatMap(({ question, shown }) => [
    { role: "user", text: question },
    ...(shown?.answer ? [{ role: "assistant", text: clipped(shown.answer, TURN_CHARACTERS) }] : []),
  ]);
  return [...opening, ...said].slice(-MOST_TURNS);
}

const settingOf = (context, filters) => [context && `Situation: ${context}`, describe(filters) && `Only ${describe(filters)}`];

function ask({ question, context, choices, filters }) {
  const { corpus } = session;
  if (!question) return add(new Turn(context, [], requests.situation(context)));
  if (choices.length) {
    const setting = [...settingOf(context, {}), describe(filters) && "Filters do not apply to a question with choices."];
    return add(new Turn(question, setting, requests.withChoices({ question, context, choices, corpus })));
  }
  const asked = { question, corpus, history: history(), ...filters };
  add(new Turn(question, settingOf(context, filters), context ? requests.besideSituation(asked, context) : requests.open(asked)), true);
}

function reopen(entry) {
  const { question, context, filters, kind } = entry;
  restart();
  opening = entry.history;
  setFilters(filters);
  const setting = [opening.length && `After “${clipped(opening.at(-1).text)}”`, ...settingOf(question && context, filters)];
  const turn = new Turn(question || context, setting, requests.earlier(entry));
  add(turn, kind === "open");
  turn.element.focus({ preventScroll: true });
}

async function add(turn, isOpen = false) {
  turns.push(Object.assign(turn, { isOpen }));
  byId("turns").append(turn.element);
  drawState();
  const bringIntoView = () => turn.element.scrollIntoView({ block: "start" });
  const answered = turn.run();
  bringIntoView();
  const top = scrollY;
  await answered;
  if (turn === turns.at(-1) && Math.abs(scrollY - top) < innerHeight / 4) bringIntoView(); // unless the user went elsewhere
}

function restart() {
  for (const turn of turns) turn.stop();
  [turns, opening] = [[], []];
  fill(byId("turns"));
  drawState();
}

function drawState() {
  byId("welcome").hidden = turns.length > 0;
  byId("restart").hidden = !turns.length;
  byId("question").placeholder = turns.length ? "Ask a follow-up" : "Ask a question";
}

async function welcome() {
  const { corpus, me } = session;
  const { total } = await call("GET", "documents", { query: { limit: 1 } }).catch(() => ({}));
  if (corpus !== session.corpus || total === undefined || byId("welcome").dataset.total === String(total)) return;
  byId("welcome").dataset.total = total;
  fill(byId("welcome"), total
    ? [h("p.claim", {}, "What would you like to know?"), h("p.faint", {}, `Answers come from the ${count(total, "document")} in ${corpus}, with quotes that you can check.`)]
    : [h("p.claim", {}, "No documents yet"), h("p.faint", {}, me.read_only ? "Someone who can add documents must do that first."
      : ["Drop files on this page, or ", h("a", { href: "#documents" }, "add them under Documents"), ". Then ask about them."])]);
}

/** The oldest answer goes out of date first, so one request is enough while nothing changes. */
async function check() {
  if (isChecking || !isShown(byId("talk"))) return;
  isChecking = true;
  for (const turn of turns) {
    if (!turn.mayBeCurrent) continue;
    if (!(await turn.check(turn === turns.at(-1)))) break;
    earlier.refresh();
  }
  isChecking = false;
}

export function show() {
  if (!turns.length) welcome();
  earlier.refresh();
  check();
}

export function clear() {
  restart();
  setFilters({});
  fill(byId("welcome"));
  delete byId("welcome").dataset.total;
  earlier.clear();
}

onAsk(ask);
earlier.onOpen(reopen);
byId("restart").onclick = () => {
  restart();
  setFilters({});
  welcome();
  byId("question").focus();
};
addEventListener("tick", check);
addEventListener("changed", () => isShown(byId("talk")) && show());
