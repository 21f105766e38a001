// Who this tab is. The browser keeps one guest; a tab remembers its own, which may be a second one.

import { focus } from "../platform/dom.js";
import { t } from "../platform/i18n.js";
import { update } from "../platform/redraw.js";
import { drop, greet, reopen } from "../platform/socket.js";
import { browser, tab } from "../platform/storage.js";
import { aboutError, notify } from "./notices.js";
import { answers, forget, giveUp, isStart, pending, request } from "./requests.js";
import { remember, session } from "./state.js";

const LONGEST_NAME = 24;
const NOBODY = { token: "", name: "" };
const firstGuest = () => browser.get("guest", NOBODY);
const guest = () => tab.get("guest", firstGuest());
let renamedHere = false;
/** @type {(() => void) | null} */
let afterRename = null;
/** For a node without `rename`, which takes a new name only in `hello`. */
let helloName = "";

export const isSecondGuest = () => guest().token !== firstGuest().token;

/** @returns {Wire.Hello} */
export function hello() {
  const { token, name } = guest();
  return { type: "hello", version: 1, token: token || null, name: helloName || (!token && name) || null };
}

/** @param {Wire.Player} player */
export function setPlayer(player, token = guest().token) {
  const me = { token, name: player.name };
  if ([token, ""].includes(firstGuest().token)) browser.set("guest", me);
  tab.set("guest", me);
  update(session, { me: player });
}

/** @param {Wire.Welcome} welcome */
export function welcomed({ player, token, features = [] }) {
  setPlayer(player, token);
  update(session, { socket: "open", features });
  if (helloName === session.typedName?.trim()) remember({ typedName: null });
  helloName = "";
}

/** @param {Wire.Error} error */
export function helloRefused(error) {
  const { code } = error;
  if (code === "bad_token") {
    // The server has forgotten this guest, or is a new one. The name at least can be kept.
    const me = { ...guest(), token: "" };
    if (!isSecondGuest()) browser.set("guest", me);
    tab.set("guest", tab.get("second", false) ? me : firstGuest());
    greet();
  } else if (code === "bad_name") {
    if (!helloName) tab.set("guest", NOBODY);
    helloName = "";
    if (!refuseName(error, true)) notify(aboutError(error));
    greet();
  } else {
    if (code !== "unavailable") notify(aboutError(error, "hello"));
    drop(code === "unsupported_version");
  }
}

/** @param {string} typedName */
export function typeName(typedName) {
  remember({ typedName });
  session.nameFault = "";
}

/** Send the name that is typed, ahead of any request for a game. False if it is known to be refused. */
export function saveName() {
  const name = session.typedName?.trim();
  const sent = session.pending.filter(({ kind }) => kind === "rename").at(-1)?.command;
  if (session.nameFault) return !focus("#name");
  if (!name) remember({ typedName: null });
  else if (sent ? !("name" in sent && sent.name === name) : name !== helloName) {
    if (sent || name !== session.me?.name) request({ type: "rename", name });
    else remember({ typedName: null });
  }
  return true;
}

answers.rename = (reply, { command }) => {
  const name = "name" in command ? command.name : "";
  const isTyped = name === session.typedName?.trim();
  if (reply.type !== "error") {
    renamedHere = true;
    if (isTyped) remember({ typedName: null });
    afterRename?.();
  } else if (reply.code === "bad_message" && !session.features.includes("rename")) {
    helloName = name;
    update(session, { socket: "opening" });
    reopen();
    return true;
  } else if (!pending("rename")) return refuseName(reply, isTyped);
};

/** No game starts under a name that the player did not mean. True if the field says why.
 * @param {Wire.Error} error @param {boolean} isTyped */
function refuseName(error, isTyped) {
  afterRename = null;
  if (pending("seek")?.tries === 0) remember({ seek: null });
  forget((each) => !each.tries && (isStart(each) || each.kind === "seek"));
  if (error.code !== "bad_name" || !isTyped) return false;
  const count = [...(session.typedName ?? "").trim().normalize()].length;
  const nameFault =
    count > LONGEST_NAME ? t("player.longName", { most: LONGEST_NAME, count }) : aboutError(error);
  update(session, { nameFault });
  return Boolean(document.getElementById("name"));
}

/** A name that was typed in this tab after the first guest began to wait is the second guest's.
 * @param {string} firstName What the first guest was called then. @param {() => void} [next] */
export function becomeSecondGuest(firstName, next) {
  const name = renamedHere && firstName && firstName !== session.me?.name ? session.me?.name : "";
  afterRename = () => {
    switchGuest(true, name);
    next?.();
  };
  if (name) request({ type: "rename", name: firstName });
  else afterRename();
}

/** The fleet and a name that is still being typed stay with the tab. @param {boolean} second */
export function switchGuest(second, name = "") {
  afterRename = null;
  renamedHere = false;
  tab.set("guest", second ? { token: "", name } : firstGuest());
  tab.set("second", second);
  giveUp(() => true);
  session.games.clear();
  session.invites.clear();
  remember({ seek: null, lent: {} });
  update(session, { socket: "opening", me: null });
  reopen();
}
