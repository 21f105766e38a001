// Every address is built on the page's base, which includes any proxy's path prefix.

export const ROOT = new URL(document.baseURI);

/** A class or a club can keep its matches apart by opening `?pool=NAME`. */
export const POOL = new URLSearchParams(location.search).get("pool") || null;

/** @param {string} code */
export const gamePath = (code) => `/g/${code}`;

/** Where this tab goes for a route's path. @param {string} path */
export const urlOf = (path) => ROOT + path.slice(1) + (POOL ? `?pool=${encodeURIComponent(POOL)}` : "");

/** The game that a link, or a bare code, names. @param {string} text */
export const codeIn = (text) =>
  (text.match(/(?:^|\/)g\/([^/?#]+)/)?.[1] ?? text).replace(/[^a-z0-9]/gi, "").toUpperCase();
