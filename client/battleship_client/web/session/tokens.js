// The players whose tokens this browser has. Its tabs are the first one, unless a tab has a second guest.

import { browser, tab } from "../platform/storage.js";

/** @type {StoredPlayer} */
export const NOBODY = { token: "", name: "" };

export const firstPlayer = () => browser.get("guest", NOBODY);

/** A tab that has been the first player stays that, whoever it becomes. */
export function tabPlayer() {
  const first = firstPlayer();
  return tab.get("follows", false) && first.token ? first : tab.get("guest", first);
}

export const isSecondGuest = () => tabPlayer().token !== firstPlayer().token;

/** @param {StoredPlayer} player */
export function storePlayer(player) {
  if ([player.token, ""].includes(firstPlayer().token)) {
    browser.set("guest", player);
    tab.set("follows", true);
  }
  tab.set("guest", player);
}

/** @param {StoredPlayer} player @param {boolean} second */
export function giveTab(player, second) {
  tab.set("guest", player);
  tab.set("second", second);
  tab.set("follows", !second);
}

/** Those that the browser has been, and can be again. @returns {StoredPlayer[]} */
export const otherPlayers = () => browser.get("others", []);

/** @param {string} token @param {StoredPlayer[]} added */
export const replaceOther = (token, ...added) =>
  browser.set("others", [...added, ...otherPlayers().filter((each) => each.token !== token)]);

/** @param {string} token @param {string} name For the next guest. */
export function discardToken(token, name = "") {
  const [next, second] = [{ token: "", name }, tab.get("second", false)];
  if (firstPlayer().token === token) browser.set("guest", next);
  giveTab(second ? next : firstPlayer(), second);
  replaceOther(token);
}
