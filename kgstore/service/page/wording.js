// Numbers, dates and the service's messages, as a reader wants them.

export const number = (n) => n.toLocaleString("en");
export const count = (n, thing) => `${number(n)} ${thing}${n === 1 ? "" : "s"}`;
export const percent = (probability) => `${Math.min(99, Math.round(100 * probability))}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const clipped = (text, most = 160) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);
export const listed = (words, type) => new Intl.ListFormat("en", { type }).format(words.map((word) => `“${word}”`));
export const day = (milliseconds) => new Date(milliseconds).toLocaleDateString("en-GB", { dateStyle: "medium" });
export const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** 2025, 2025-03 or 2025-03-14, as exact as it is stated. */
export function date(stated) {
  const parts = stated.split("-").length;
  const shown = { year: "numeric", month: parts > 1 ? "short" : undefined, day: parts > 2 ? "numeric" : undefined };
  return Number.isNaN(Date.parse(stated)) ? stated : new Date(stated).toLocaleDateString("en-GB", { ...shown, timeZone: "UTC" });
}

const LIBRARYS_WORDS = /(is no [\w -]+ file) \(.*\)\./;
const FOR_A_TERMINAL = /`(kgstore|pip) |\s--[a-z]|\b(KGSTORE|OPENAI|NEO4J)_[A-Z]/;

/** The service says the cause first, and then what to do, which may be for a terminal. */
export function plain(message) {
  const [cause, ...advice] = message.replace(LIBRARYS_WORDS, "$1.").split(/(?<=\.)\s+(?=[A-Z`])|\n/);
  const kept = advice.filter((sentence) => !FOR_A_TERMINAL.test(sentence));
  if (advice.some((sentence) => sentence.includes("--encoding"))) kept.push("Save it as UTF-8, and add it again.");
  return [cause, ...kept].join(" ");
}
