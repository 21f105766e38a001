// The server's HTTP routes, and its paged lists.

import { ROOT } from "./address.js";

/** Null if the server cannot be reached. @template T @param {string} path @param {HeadersInit} [headers]
 * @returns {Promise<T | Wire.Error | null>} */
export async function fetchJson(path, headers) {
  try {
    return await (await fetch(new URL(path, ROOT), { headers, signal: AbortSignal.timeout(20_000) })).json();
  } catch {
    return null;
  }
}

/** Pages until there are more rows than wanted, or no more. A page may be short without being the last.
 * @template {Wire.LiveGames} T @param {number} rows
 * @param {(cursor: string | null) => Promise<T | Wire.Message | null>} page */
export async function gather(rows, page) {
  /** @type {Wire.GameSummary[]} */
  const games = [];
  /** @type {string | null} */
  let next = null;
  do {
    const reply = await page(next);
    if (!reply || !("next" in reply && "games" in reply)) return null;
    games.push(...reply.games);
    next = reply.next;
  } while (next && games.length <= rows);
  return games;
}

/** In the server's order, which has games that are being played first. @param {number} rows */
export const fetchLive = (rows) =>
  gather(rows, (cursor) =>
    fetchJson(cursor ? `api/games?cursor=${encodeURIComponent(cursor)}` : "api/games"),
  );
