// System notifications, for a player who is looking at something else. Plain http has none.

import { changed } from "./redraw.js";

const permission = () => window.Notification?.permission;

export const mayAskToNotify = () => permission() === "default";
export const askToNotify = () => Notification.requestPermission().then(changed);

/** @param {string} title @param {string} tag A later one replaces it. @param {boolean} silent
 * @param {() => void} open */
export function showNotification(title, tag, silent, open) {
  if (permission() !== "granted" || document.hasFocus()) return;
  try {
    const shown = new Notification(title, { tag, silent });
    shown.onclick = () => {
      window.focus();
      open();
    };
    // One that is left behind would keep the next with its tag quiet.
    addEventListener("focus", () => shown.close(), { once: true });
  } catch {
    // Chrome on Android allows them only to a service worker.
  }
}
