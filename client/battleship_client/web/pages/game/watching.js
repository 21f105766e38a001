// "Keep watching": from a finished game on to the next in its tournament or its rematch, or else to another game.

import { gamePath } from "../../platform/address.js";
import { fetchLive } from "../../platform/api.js";
import { go } from "../../platform/router.js";
import { gameOnScreen, session, tournaments } from "../../session/state.js";
import { gameState, isKeptWatching, keepWatching } from "./state.js";

/** Time to read a result, however soon the rematch starts. */
const RESULT_MS = 5000;
/** How long the players get to agree on a rematch. */
const REMATCH_GRACE_MS = 10_000;

/** The game on screen, once its result has been there for so long. @param {number} milliseconds */
function finished(milliseconds) {
  const picture = gameOnScreen();
  if (!picture?.outcome || picture.seat !== null) return null;
  gameState().endedAt ||= Date.now();
  return isKeptWatching() && Date.now() - gameState().endedAt >= milliseconds ? picture : null;
}

/** @param {string} game */
function moveOn(game) {
  go(gamePath(game));
  keepWatching(game);
}

export function followRematch() {
  const picture = finished(RESULT_MS);
  const next = picture && (tournaments?.gameAfter(picture) ?? picture.next_game);
  if (next) moveOn(next);
}

/** To one that both players are at. */
export async function findAnother() {
  const picture = finished(REMATCH_GRACE_MS);
  if (!picture || tournaments?.isInRunning(picture)) return;
  const next = (await fetchLive(5))?.find(
    ({ game, online, players }) =>
      game !== picture.game && online.every(Boolean) && players.every(({ id }) => id !== session.me?.id),
  );
  if (next && finished(0)?.game === picture.game) moveOn(next.game);
}
