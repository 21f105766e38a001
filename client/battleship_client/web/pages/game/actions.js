// What a player or a spectator does in a game.

import { placementsOf } from "../../game/fleet.js";
import { isMyTurn } from "../../game/picture.js";
import { announce, focus } from "../../platform/dom.js";
import { go } from "../../platform/router.js";
import { NO_LINK, send } from "../../platform/socket.js";
import { cancelSeek } from "../../session/lobby.js";
import { notify } from "../../session/notices.js";
import { fleetFor, gameOnScreen, renewFleet, set, setVisit, state } from "../../session/state.js";
import { loadLive } from "../home/state.js";

/** How long the players get to agree on a rematch before "keep watching" moves on. */
const REMATCH_GRACE_MS = 10_000;

/** @param {Picture} picture @param {Wire.Square} square @param {MouseEvent} event */
export function aim(picture, square, event) {
  const { picks, aimed, since } = state.visit;
  // The second half of a double click on the button that began the game is no shot.
  if (aimed || picture.outcome || (event.detail > 1 && Date.now() - since < 600)) return;
  if (!isMyTurn(picture)) return announce("It is not your turn.");
  if (picture.firings.some((shot) => shot.by === picture.seat && shot.square === square)) {
    return announce(`You have fired at ${square} already.`);
  }
  if (!picture.rules.salvo) return fire(picture, [square]);
  if (picks.includes(square)) setVisit({ picks: picks.filter((each) => each !== square) });
  else setVisit({ picks: [...picks, square].slice(-picture.shots_due) });
  announce(`${state.visit.picks.length} of ${picture.shots_due} picked.`);
}

/** @param {Picture} picture */
export function fireSalvo(picture) {
  const { picks, aimed } = state.visit;
  if (aimed || !isMyTurn(picture) || picks.length !== picture.shots_due) return;
  fire(picture, picks);
  focus(".target [tabindex='0']");
}

/** If the link is down, the next snapshot sends it. `seq` makes that safe.
 * @param {Picture} picture @param {Wire.Square[]} squares */
function fire({ game, seq }, squares) {
  /** @type {Wire.Fire} */
  const aimed = { type: "fire", game, squares, seq, ref: "fire" };
  setVisit({ aimed, picks: [] });
  send(aimed);
}

/** @param {Picture} picture */
export async function rematch({ game, rules }) {
  if (!(await cancelSeek())) return;
  if (!send({ type: "rematch", game, fleet: placementsOf(fleetFor(rules)) })) return notify(NO_LINK);
  renewFleet(rules);
  setVisit({ arranging: false, hand: null, hint: "" });
}

export function toggleKeepWatching() {
  set({ keepWatching: !state.keepWatching });
  watchOn();
}

/** Follow the rematch, or else move to another game that both players are at. */
export async function watchOn() {
  const { visit } = state;
  const picture = gameOnScreen();
  if (!state.keepWatching || !picture?.outcome || picture.seat !== null) return;
  if (picture.next_game) return go(picture.next_game);
  if (Date.now() - visit.endedAt < REMATCH_GRACE_MS) return;
  const next = (await loadLive()).find(
    ({ game, online, players }) =>
      game !== picture.game && online.every(Boolean) && players.every(({ id }) => id !== state.me?.id),
  );
  if (next && state.keepWatching && visit === state.visit) go(next.game);
}
