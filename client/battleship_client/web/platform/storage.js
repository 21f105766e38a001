// What outlives a reload. Where storage is blocked or full, values last as long as the page does.

import { ROOT } from "./address.js";

/** @param {"localStorage" | "sessionStorage"} kind */
function shelf(kind) {
  const prefix = `battleship:${ROOT.pathname}:`;
  const unsaved = new Map();
  return {
    /** @template T @param {string} key @param {T} fallback @returns {T} */
    get(key, fallback) {
      try {
        return unsaved.get(key) ?? JSON.parse(window[kind].getItem(prefix + key) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {string} key @param {unknown} value */
    set(key, value) {
      try {
        window[kind].setItem(prefix + key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const browser = shelf("localStorage");
export const tab = shelf("sessionStorage");
