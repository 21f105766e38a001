// Every address is built on the page's base, which includes any proxy's path prefix.

export const ROOT = new URL(document.baseURI);

/** A class or a club can keep its matches apart by opening `?pool=NAME`. */
export const POOL = new URLSearchParams(location.search).get("pool") || null;

/** A game's link, to pass on. @param {string} code */
export const linkOf = (code) => `${ROOT}g/${code}`;

/** Where this tab goes for a game, or with null for home. @param {string | null} code */
export const pageOf = (code) =>
  (code ? linkOf(code) : ROOT.href) + (POOL ? `?pool=${encodeURIComponent(POOL)}` : "");

/** The game that a link, or a bare code, names. @param {string} text */
export const codeIn = (text) =>
  (text.match(/(?:^|\/)g\/([^/?#]+)/)?.[1] ?? text).replace(/[^a-z0-9]/gi, "").toUpperCase();

export const codeOnScreen = () => codeIn(location.pathname.slice(ROOT.pathname.length)) || null;

/** Null if the server cannot be reached. @template T @param {string} path
 * @returns {Promise<T | Wire.Error | null>} */
export async function fetchJson(path) {
  try {
    return await (await fetch(new URL(path, ROOT), { signal: AbortSignal.timeout(20_000) })).json();
  } catch {
    return null;
  }
}
