// Requests to the service. Each is about the chosen corpus, unless it names another.

import { emit, h } from "./dom.js";
import { plain } from "./wording.js";

const TOKEN = "kgstore-token";
const BLOB_MILLISECONDS = 60_000;
const MESSAGES = {
  401: "You were logged out. Log in again.",
  413: "That is too large.",
  422: "That is too long, or a part of it is missing. Check it, and try again.",
  429: "The service is busy. Try again in a moment.",
};

export const session = { me: null, corpus: undefined };
export const hasToken = () => localStorage.getItem(TOKEN) !== null;
export const documentRoute = (name, rest = "") => `documents/${encodeURIComponent(name)}${rest}`;

export async function logIn(code) {
  localStorage.setItem(TOKEN, (await post("login", { code })).token);
}

export async function logOut() {
  await call("POST", "logout").catch(() => {}); // this browser forgets the token all the same
  localStorage.removeItem(TOKEN);
}

export const get = async (route, query) => (await call("GET", route, { query })).value;
export const post = async (route, json) => (await call("POST", route, { json })).value;
export const remove = (route, query) => call("DELETE", route, { query });

/** Gives the reply's `value`, and what its headers say: `notes`, and a list's `total` and `counts`. */
export async function call(method, route, options) {
  const reply = await send(method, route, options);
  const value = reply.status === 204 ? null : await reply.json().catch(away);
  return { value, notes: notesOf(reply), total: header(reply, "Total"), counts: header(reply, "Counts") };
}

export const header = (reply, name) => JSON.parse(reply.headers.get(`Kgstore-${name}`));
const notesOf = (reply) => header(reply, "Notes") ?? [];

/** Gives the response, or throws an error with its `status` and a message to show. */
export async function send(method, route, { query, json, body, signal } = {}) {
  const given = Object.entries({ corpus: session.corpus, ...query }).filter(([, value]) => value !== undefined);
  const token = localStorage.getItem(TOKEN);
  const reply = await fetch(`v1/${route}?${new URLSearchParams(given)}`, {
    method,
    signal,
    headers: { Authorization: `Bearer ${token}` },
    body: json ? JSON.stringify(json) : body,
  }).catch(away);
  if (reply.ok) return reply;
  const { status } = reply;
  const { detail } = await reply.json().catch(() => ({}));
  if (status === 401 && route !== "login" && token === localStorage.getItem(TOKEN)) {
    localStorage.removeItem(TOKEN);
    emit("loggedout");
  }
  const message = (route !== "login" && MESSAGES[status]) || (detail ? plain(detail) : "The service failed. Try again.");
  throw Object.assign(new Error(message), { status });
}

function away(error) {
  if (error.name === "AbortError") throw new Error("Stopped.");
  throw Object.assign(new Error("The service does not answer."), { away: true });
}

/** As `call`, for an open question. `onDraft` gets all that a language model has written so far. */
export async function askStreaming(json, signal, onDraft) {
  const reply = await send("POST", "ask/stream", { json, signal });
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let [text, notes] = ["", []];
  for (;;) {
    const { value, done } = await reader.read().catch(away);
    if (done) throw new Error("The answer was cut off.");
    const blocks = (text + value).split("\n\n");
    text = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "draft") onDraft(JSON.parse(data));
      if (name === "notes") notes = JSON.parse(data);
      if (name === "reply") return { value: JSON.parse(data), notes };
      if (name === "error") throw new Error(plain(JSON.parse(data).detail));
    }
  }
}

/** Gives the service's notes. A blob has this page's origin, so its type must be one that never runs. */
export async function download(route, name, query) {
  const reply = await send("GET", route, { query });
  const href = URL.createObjectURL(new Blob([await reply.blob().catch(away)], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, BLOB_MILLISECONDS, href);
  return notesOf(reply);
}
