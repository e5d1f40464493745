// Each way of getting an answer. It gives the `content` to show and the service's `notes`; where it
// can go out of date, its `key` in the history; and the `answer`, if there is a sure one.

import * as answers from "./answers.js";
import { askStreaming, call, get, session } from "./api.js";
import * as choices from "./choices.js";
import { folded } from "./dom.js";
import { marking } from "./marking.js";

function noDocuments(error) {
  if (error.status !== 404) throw error;
  throw Object.assign(new Error("This corpus has no documents yet, so there is nothing to answer from."), { status: 404 });
}

const replied = async (asked, reply, notes, right) => (
  { content: [await answers.reply(reply), marking(asked, reply, right)], notes, key: reply.id, answer: reply.answer, found: reply.outcome !== "none" });

export const open = (asked) => async (signal, showDraft) => {
  const { value, notes } = await askStreaming(asked, signal, (draft) => showDraft(answers.written(draft))).catch(noDocuments);
  return replied(asked, value, notes);
};

export const withChoices = (json) => async (signal) => {
  const { value, notes } = await call("POST", "answer", { json, signal }).catch(noDocuments);
  const answer = value.choices.find(({ label }) => label === value.answer).text;
  return { content: await choices.result(value), notes, answer, key: value.kind === "science" && value.id };
};

export const situation = (text) => async (signal) => {
  const { value, notes } = await call("POST", "infer", { json: { text, corpus: session.corpus }, signal });
  return { content: choices.situation(value), notes };
};

/** With no choices, the documents answer. Where they cannot, the situation does. */
export const besideSituation = (asked, text) => async (signal, showDraft) => {
  const own = await open(asked)(signal, showDraft).catch((error) => (error.status === 404 ? {} : Promise.reject(error)));
  const suggested = async (signal) => (await situation(text)(signal)).content;
  const more = own.found
    ? [answers.remarks(["The answer is from the documents alone."]), folded("What the situation suggests", suggested)]
    : await suggested(signal);
  return { ...own, content: [own.content?.[0], more, own.content?.[1]] };
};

/** For an entry of the history. It also says whether the documents have `changed` since. */
export function earlier(entry) {
  const { id, kind, question, context, labels } = entry;
  const corpus = session.corpus;
  if (kind === "situation") return situation(context);
  if (kind === "open") {
    return async (signal) => {
      const { value, notes } = await call("POST", `questions/${entry.key}/reply`, { signal });
      const { changed, reply } = value;
      entry = value.asked;
      const asked = { question, corpus, history: entry.history, ...entry.filters };
      return { ...(await replied(asked, reply, notes, changed ? null : entry.right)), key: entry.key, changed };
    };
  }
  const anew = withChoices({ id, kind, question, context, choices: entry.choices, labels, corpus });
  let isFirst = true;
  return async (signal) => {
    const isStored = isFirst && !entry.changed;
    isFirst = false;
    if (!isStored) return { ...(await anew(signal)), changed: entry.changed };
    const { result } = await get(`questions/${entry.key}/explanation`);
    return { content: await choices.result(result), key: kind === "science" && entry.key };
  };
}
