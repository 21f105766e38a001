// Who this tab is. The browser keeps one guest; a tab remembers its own, which may be a second one.

import { drop, forgetHeld, greet, reopen } from "../platform/socket.js";
import { browser, tab } from "../platform/storage.js";
import { notify } from "./notices.js";
import { set, state } from "./state.js";

const NOBODY = { token: "", name: "" };
const firstGuest = () => browser.get("guest", NOBODY);
const guest = () => tab.get("guest", firstGuest());
/** @type {string | null} */
let wantedName = null;

export const isSecondGuest = () => guest().token !== firstGuest().token;

/** @returns {Wire.Hello} */
export function hello() {
  const { token, name } = guest();
  return { type: "hello", version: 1, token: token || null, name: wantedName ?? ((!token && name) || null) };
}

/** @param {Wire.Welcome} welcome */
export function welcomed({ player, token }) {
  const me = { token, name: player.name };
  if ([token, ""].includes(firstGuest().token)) browser.set("guest", me);
  tab.set("guest", me);
  if (state.typedName?.trim() === wantedName) set({ typedName: null });
  wantedName = null;
  set({ me: player, link: "open" });
}

/** @param {Wire.Error} error */
export function helloRefused({ code, message }) {
  if (code === "bad_token") {
    // The server has forgotten this guest, or is a new one. The name at least can be kept.
    const me = { ...guest(), token: "" };
    if (!isSecondGuest()) browser.set("guest", me);
    tab.set("guest", tab.get("second", false) ? me : firstGuest());
    greet();
  } else if (code === "bad_name") {
    if (wantedName === null) tab.set("guest", NOBODY);
    wantedName = null;
    forgetHeld();
    tab.set("seek", null);
    set({ nameFault: message, seek: null });
    greet();
  } else {
    if (code !== "unavailable") notify(message);
    drop(code === "unsupported_version");
  }
}

/** A name is given in `hello`, so a new one takes a new socket. */
export function rename() {
  const name = state.typedName?.trim();
  if (!name || name === state.me?.name) return set({ typedName: null });
  wantedName = name;
  set({ link: "opening" });
  reopen();
}

/** @param {boolean} second */
export function switchGuest(second) {
  tab.set("guest", second ? NOBODY : firstGuest());
  tab.set("seek", null);
  tab.set("fleets", {});
  tab.set("second", second);
  state.games.clear();
  state.invites.clear();
  set({ link: "opening", me: null, typedName: null, past: null, seek: null, fleets: {} });
  reopen();
}
