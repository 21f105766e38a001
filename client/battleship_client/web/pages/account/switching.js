// Making the browser another player, without losing the one that it was.

import { isMineToFinish } from "../../game/picture.js";
import { gather } from "../../platform/api.js";
import { update } from "../../platform/redraw.js";
import { pageState } from "../../platform/router.js";
import { ask } from "../../platform/socket.js";
import { browser } from "../../platform/storage.js";
import { become } from "../../session/identity.js";
import { remember, session } from "../../session/state.js";
import { firstPlayer, replaceOther, tabPlayer } from "../../session/tokens.js";

export const MOST_COUNTED = 10;

const counted = pageState(() => ({ owner: "", games: 0 }));

export async function countGames() {
  const [state, owner] = [counted(), session.me?.id];
  const games = await gather(MOST_COUNTED, (cursor) => ask({ type: "history", cursor }));
  if (games) update(state, { owner, games: games.length });
}

/** Null while it is not known. */
export const finishedGames = () => (counted().owner === session.me?.id ? counted().games : null);

export const unfinishedGames = () =>
  [...session.games.values()].filter(isMineToFinish).length + session.invites.size;

/** Any player with a token is, until the server has shown that they have nothing. */
export const isWorthKeeping = () =>
  Boolean(tabPlayer().token && session.gate !== "unknown") &&
  (finishedGames() !== 0 || unfinishedGames() > 0 || Boolean(tabPlayer().lasting));

/** In all its tabs. @param {StoredPlayer} player */
export function switchTo(player) {
  const [first, own] = [firstPlayer(), tabPlayer()];
  if (first.token && first.token !== own.token) replaceOther(first.token, first);
  if (isWorthKeeping()) replaceOther(own.token, own);
  replaceOther(player.token);
  const next = { ...player, lasting: true };
  browser.set("guest", next);
  remember({ typedName: null });
  session.nameFault = null;
  become(next);
}
