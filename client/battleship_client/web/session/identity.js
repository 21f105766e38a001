// Who this tab is. The browser keeps one guest; a tab remembers its own, which may be a second one.

import { update } from "../platform/redraw.js";
import { ask, drop, greet, reopen } from "../platform/socket.js";
import { browser, tab } from "../platform/storage.js";
import { aboutError, notify } from "./notices.js";
import { remember, session } from "./state.js";

const NOBODY = { token: "", name: "" };
const firstGuest = () => browser.get("guest", NOBODY);
const guest = () => tab.get("guest", firstGuest());
let saving = Promise.resolve(true);
let unsaved = false;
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
  if (helloName === session.typedName?.trim()) session.typedName = null;
  helloName = "";
  if (unsaved) saveName();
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
    update(session, { nameFault: aboutError(error) });
    greet();
  } else {
    if (code !== "unavailable") notify(aboutError(error));
    drop(code === "unsupported_version");
  }
}

/** True once the server has the name that is typed. */
export function saveName() {
  saving = saving.then(sendName);
  return saving;
}

async function sendName() {
  const { typedName, nameFault, me } = session;
  const name = typedName?.trim();
  unsaved = false;
  if (name && name !== me?.name) {
    if (nameFault) return false;
    if (name === helloName) return true;
    const reply = await ask({ type: "rename", name });
    if (reply?.type !== "renamed") {
      const error = reply?.type === "error" ? reply : null;
      if (error?.code === "bad_message" && !session.features.includes("rename")) {
        helloName = name;
        update(session, { socket: "opening" });
        reopen();
        return true;
      }
      unsaved = error?.code !== "bad_name";
      if (unsaved) notify(aboutError(error));
      else if (session.typedName === typedName) update(session, { nameFault: aboutError(error) });
      return false;
    }
  }
  if (session.typedName === typedName) update(session, { typedName: null });
  return true;
}

/** @param {boolean} second */
export function switchGuest(second) {
  tab.set("guest", second ? NOBODY : firstGuest());
  tab.set("second", second);
  session.games.clear();
  session.invites.clear();
  remember({ seek: null, request: null, fleets: {} });
  update(session, { socket: "opening", me: null, typedName: null, nameFault: "" });
  reopen();
}
