// Telling the player things in passing.

import { announce } from "../platform/dom.js";
import { NO_LINK, send } from "../platform/socket.js";
import { play } from "../platform/sound.js";
import { browser } from "../platform/storage.js";
import { set, state } from "./state.js";

let timer = 0;

/** @param {string} notice */
export function notify(notice) {
  set({ notice });
  announce(notice);
  clearTimeout(timer);
  timer = setTimeout(() => set({ notice: "" }), 7000);
}

/** @param {Wire.Command} command */
export function sendOrSaySo(command) {
  if (!send(command)) notify(NO_LINK);
}

/** @param {string} name */
export function sound(name) {
  if (!state.muted) play(name);
}

export function toggleSound() {
  set({ muted: !state.muted });
  browser.set("muted", state.muted);
}
