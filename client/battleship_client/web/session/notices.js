// Notices, questions and sounds.

import { announce } from "../platform/dom.js";
import { nameOf, t } from "../platform/i18n.js";
import { update } from "../platform/redraw.js";
import { pageState } from "../platform/router.js";
import { send } from "../platform/socket.js";
import { play } from "../platform/sound.js";
import { browser } from "../platform/storage.js";
import { session } from "./state.js";

let timer = 0;

/** @param {string} notice */
export function notify(notice) {
  update(session, { notice });
  announce(notice);
  clearTimeout(timer);
  timer = setTimeout(() => update(session, { notice: "" }), 7000);
}

/** @param {Wire.Command} command */
export function sendOrSaySo(command) {
  if (!send(command)) notify(aboutError(null));
}

/** @param {string} name */
export function sound(name) {
  if (!session.muted) play(name);
}

export function toggleSound() {
  update(session, { muted: !session.muted });
  browser.set("muted", session.muted);
}

/** The server's own words, unless the catalogue has the code. @param {Wire.Error | null} error Null if none came. */
export const aboutError = (error) =>
  error ? nameOf("error", error.code, error.message) : t("error.not_sent");

export const dialogState = pageState(() => ({ question: /** @type {Question | null} */ (null) }));
export const dismiss = () => update(dialogState(), { question: null });

/** @param {string} title @param {string} text @param {string} no @param {string} yes @param {() => void} act */
export const askFirst = (title, text, no, yes, act) =>
  update(dialogState(), { question: { title, text, no, yes, act } });
