// Whether the service is there. While it is, a `tick` lets the screens keep up with it.

import { session } from "./api.js";
import { byId, emit, fill } from "./dom.js";

const WATCH_MILLISECONDS = 3000;
const STATES = {
  ready: "",
  starting: "The service is starting, so the first answers will be slow.",
  unavailable: "The database does not answer. Connecting again…",
};

export async function watchHealth() {
  const { status } = document.hidden ? {} : await fetch("health").then((reply) => reply.json()).catch(() => ({ status: "away" }));
  const said = STATES[status] ?? "The service does not answer. Trying again…";
  if (status && said !== byId("health").textContent) fill(byId("health"), said);
  if (status in STATES) {
    for (const failure of document.querySelectorAll(".failure.away")) {
      failure.classList.remove("away");
      fill(failure.firstChild, "The connection was lost, and is back now.");
    }
    if (session.me && status !== "unavailable") emit("tick");
  }
  setTimeout(watchHealth, WATCH_MILLISECONDS);
}
