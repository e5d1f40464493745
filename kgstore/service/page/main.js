// Logging in and out, and moving between the screens.

import { get, hasToken, logIn, logOut, session } from "./api.js";
import * as ask from "./conversation.js";
import { chooseFirst } from "./corpora.js";
import { agrees } from "./dialogs.js";
import * as documents from "./documents.js";
import { byId, failure, fill } from "./dom.js";
import * as entities from "./entities.js";
import { watchHealth } from "./health.js";
import * as marks from "./marks.js";
import * as tray from "./tray.js";
import { drop, notArrived, recallLost } from "./uploads.js";
import { count, dotted } from "./wording.js";

const SCREENS = { ask, documents, entities, marks };
/** Whose things are on the page. They stay through a new login of the same person. */
let person;

function showScreen() {
  const current = Object.keys(SCREENS).find((name) => location.hash === `#${name}`) ?? "ask";
  for (const name of Object.keys(SCREENS)) byId(`screen-${name}`).hidden = name !== current;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${current}` ? "page" : null;
    if (link.ariaCurrent) document.title = dotted(link.textContent, "kgstore");
  }
  fill(byId("trouble"));
  SCREENS[current].show();
}

function setInside(inside) {
  for (const part of document.querySelectorAll("[data-inside]")) part.hidden = !inside;
  byId("login").hidden = inside;
}

function showLogin(message) {
  session.me = null;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  setInside(false);
  fill(byId("login-error"), message);
  byId("token").focus();
}

async function enter() {
  if (!hasToken()) return showLogin();
  const me = await get("me").catch((error) => {
    if (error.status !== 401) fill(byId("trouble"), failure(error, enter));
  });
  if (!me) return;
  if (person && JSON.stringify(me) !== person) return startAfresh();
  [session.me, person] = [me, JSON.stringify(me)];
  fill(byId("who"), dotted(me.name, me.read_only && "read-only"));
  byId("drop").hidden = me.read_only;
  byId("everyone-field").hidden = me.name !== null;
  await chooseFirst();
  if (!session.me) return;
  recallLost();
  setInside(true);
  showScreen();
  if (matchMedia("(hover: hover)").matches) byId("question").focus(); // a phone's keyboard would hide the page
}

function startAfresh() {
  drop(notArrived());
  location.reload();
}

async function tryCode(code) {
  const error = await logIn(code).catch((error) => error);
  byId("token").value = "";
  if (!error || hasToken()) await enter(); // a link that is used up does not end a login
  else showLogin(error.message);
}

function arrive() {
  const code = new URLSearchParams(location.hash.slice(1)).get("login");
  if (!code) return session.me ? showScreen() : enter();
  history.replaceState(null, "", location.pathname);
  return tryCode(code);
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  tryCode(byId("token").value.trim());
};
byId("logout").onclick = async () => {
  const left = notArrived().length;
  if (left && !(await agrees("Log out now?", `${count(left, "file")} will not be added.`, "Log out"))) return;
  await logOut();
  history.replaceState(null, "", location.pathname);
  startAfresh();
};
addEventListener("loggedout", () => showLogin("Your login has ended, as it does when the service restarts. Log in again."));
addEventListener("hashchange", arrive);
addEventListener("corpus", () => {
  for (const screen of Object.values(SCREENS)) screen.clear();
  tray.draw();
  if (!byId("corpus-field").hidden) showScreen();
});
watchHealth();
arrive();
