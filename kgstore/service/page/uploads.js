// The files that the user has given, from the drop until each is indexed or has failed.

import { call, documentRoute, get, session } from "./api.js";
import { emit } from "./dom.js";
import { plain } from "./wording.js";

const MOST_BYTES = 100e6;
const WATCH_MILLISECONDS = 700;

/** Each has its `name`, the `corpus` that it was dropped on, and a `state`: waiting, sending, taken
 * (its name is), sent, read, added; or, with a `reason`, unsent, failed or lost. */
export let uploads = [];
export const inState = (...states) => uploads.filter(({ state }) => states.includes(state));
export const notArrived = () => inState("waiting", "sending", "taken", "unsent");
let [isSending, isWatching] = [false, false];

export function add(files) {
  if (!inState("waiting", "sending", "sent", "read").length) drop(inState("added"));
  const again = new Set(files.map(({ name }) => name));
  drop(inState("failed", "lost", "unsent").filter(({ name, corpus }) => corpus === session.corpus && again.has(name)));
  const given = files.map((file) => ({ file, name: file.name, corpus: session.corpus }));
  uploads.push(...given);
  sendAll(given, "refuse");
}

export function drop(some) {
  const gone = new Set(some);
  uploads = uploads.filter((upload) => !gone.has(upload));
  emit("uploads");
}

/** `ifExists` says what to do if a name is taken: refuse, replace or rename. */
export async function sendAll(some, ifExists) {
  for (const upload of some) Object.assign(upload, { state: "waiting", ifExists: ifExists ?? upload.ifExists });
  emit("uploads");
  if (isSending) return;
  isSending = true;
  for (let next; (next = inState("waiting")[0]); ) {
    next.state = "sending";
    Object.assign(next, await sent(next).catch((error) => refused(next, error)));
    emit("uploads");
    watch();
  }
  isSending = false;
  emit("arrived");
}

async function sent({ file, name, corpus, ifExists }) {
  const failed = (reason) => ({ state: "failed", reason });
  if (file.size > MOST_BYTES) return failed("It is larger than 100 MB.");
  if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) return failed("It cannot be opened. If it is a folder, drop the files in it.");
  if (!file.size) return failed("It is empty.");
  const { value } = await call("PUT", documentRoute(name), { query: { corpus, if_exists: ifExists }, body: file });
  return { state: "sent", name: value.name, renamed: value.name !== name };
}

async function refused({ name, corpus }, { status, away, message }) {
  if (status === 409) {
    const { uploaded = true } = await get(documentRoute(name), { corpus }).catch(() => ({}));
    return { state: "taken", replaceable: uploaded };
  }
  if (status === 415) return { state: "failed", reason: "Files of this type cannot be read. Save it as PDF, Word or text." };
  return { state: status === 400 ? "failed" : "unsent", reason: away ? "The connection was lost before it arrived." : message };
}

async function watch() {
  if (isWatching) return;
  isWatching = true;
  while (inState("sent", "read").length) {
    await new Promise((resolve) => setTimeout(resolve, WATCH_MILLISECONDS));
    const byCorpus = Map.groupBy(session.me ? inState("sent", "read") : [], ({ corpus }) => corpus);
    for (const [corpus, own] of byCorpus) await settle(corpus, own).catch(() => {}); // it is tried again
  }
  isWatching = false;
}

/** From the corpus's counts and its failures, so that the cost does not grow with the files. */
async function settle(corpus, own) {
  const { counts } = await call("GET", "documents", { query: { corpus, limit: 1 } });
  const state = counts.extracting ? "read" : "added";
  if (counts.queued || own.every((upload) => upload.state === state)) return;
  const failures = counts.failed ? await get("documents", { corpus, state: "failed" }) : [];
  for (const upload of own) {
    const notes = failures.find(({ name }) => name === upload.name)?.notes;
    Object.assign(upload, notes ? { state: "failed", reason: notes.map(plain).join(" ") } : { state });
  }
  emit("uploads");
  emit("changed");
}

// A page that is left cannot keep its files, but the next one can name them.

let lostKey;

export function recallLost() {
  lostKey = `kgstore-lost/${session.me.name ?? ""}`;
  uploads.push(...JSON.parse(localStorage.getItem(lostKey) ?? "[]"));
  localStorage.removeItem(lostKey);
  emit("uploads");
}

addEventListener("beforeunload", (event) => notArrived().length && event.preventDefault());
addEventListener("pagehide", () => {
  const lost = [...inState("lost"), ...notArrived()].map(({ name, corpus, state, reason }) => {
    const said = state === "sending" ? "It was being sent when the page closed, and may not have arrived." : "The page closed before it arrived.";
    return { name, corpus, state: "lost", reason: state === "lost" ? reason : `${said} Add it again.` };
  });
  if (lost.length) localStorage.setItem(lostKey, JSON.stringify([...JSON.parse(localStorage.getItem(lostKey) ?? "[]"), ...lost]));
});
