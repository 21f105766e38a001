// The home page's lists, and the rule sets.

import { fetchJson } from "../../platform/address.js";
import { ask } from "../../platform/socket.js";
import { set, state } from "../../session/state.js";

export async function loadRules() {
  /** @type {Wire.RuleSets | Wire.Error | null} */
  const reply = await fetchJson("api/rules");
  if (reply && "rules" in reply) set({ ruleSets: reply.rules });
}

/** Pages until there are more rows than wanted, or no more. A page may be short without being the last.
 * @template {Wire.LiveGames} T @param {number} rows
 * @param {(cursor: string | null) => Promise<T | Wire.Message | null>} page */
async function gather(rows, page) {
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

export async function loadLive() {
  const live = await gather(state.rows.live, (cursor) =>
    fetchJson(cursor ? `api/games?cursor=${encodeURIComponent(cursor)}` : "api/games"),
  );
  if (live) set({ live });
  return live ?? [];
}

export async function loadPast() {
  const past = await gather(state.rows.past, (cursor) => ask({ type: "history", cursor }));
  if (past) set({ past });
}

/** @param {"live" | "past"} list */
export function showMore(list) {
  set({ rows: { ...state.rows, [list]: state.rows[list] + 10 } });
  return list === "live" ? loadLive() : loadPast();
}
