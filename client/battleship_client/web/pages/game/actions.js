// What a player or a spectator does in a game.

import { releaseShip } from "../../components/fleet-input.js";
import { placementsOf } from "../../game/fleet.js";
import { isMyTurn, opponentOf } from "../../game/picture.js";
import { gamePath } from "../../platform/address.js";
import { fetchLive } from "../../platform/api.js";
import { announce, focus } from "../../platform/dom.js";
import { t } from "../../platform/i18n.js";
import { go, visit } from "../../platform/router.js";
import { send } from "../../platform/socket.js";
import { cancelSeek } from "../../session/lobby.js";
import { aboutError, askFirst, notify, sendOrSaySo } from "../../session/notices.js";
import { fleetFor, gameOnScreen, renewFleet, session } from "../../session/state.js";
import { gameState, setGameState } from "./state.js";

/** How long the players get to agree on a rematch before "keep watching" moves on. */
const REMATCH_GRACE_MS = 10_000;

/** @param {Picture} picture @param {Wire.Square} square @param {MouseEvent} event */
export function aim(picture, square, event) {
  const { picks, aimed } = gameState();
  // The second half of a double click on the button that began the game is no shot.
  if (aimed || picture.outcome || (event.detail > 1 && Date.now() - visit.since < 600)) return;
  if (!isMyTurn(picture)) return announce(t("game.notYourTurn"));
  if (picture.firings.some((shot) => shot.by === picture.seat && shot.square === square)) {
    return announce(t("game.firedAlready", { square }));
  }
  if (!picture.rules.salvo) return fire(picture, [square]);
  if (picks.includes(square)) setGameState({ picks: picks.filter((each) => each !== square) });
  else setGameState({ picks: [...picks, square].slice(-picture.shots_due) });
  announce(t("salvo.picked", { picked: gameState().picks.length, due: picture.shots_due }));
}

/** @param {Picture} picture */
export function fireSalvo(picture) {
  const { picks, aimed } = gameState();
  if (aimed || !isMyTurn(picture) || picks.length !== picture.shots_due) return;
  fire(picture, picks);
  focus(".target [tabindex='0']");
}

/** If the link is down, the next snapshot sends it. `seq` makes that safe.
 * @param {Picture} picture @param {Wire.Square[]} squares */
function fire({ game, seq }, squares) {
  /** @type {Wire.Fire} */
  const aimed = { type: "fire", game, squares, seq, ref: "fire" };
  setGameState({ aimed, picks: [] });
  send(aimed);
}

/** @param {Picture} picture */
export async function rematch({ game, rules }) {
  if (!(await cancelSeek())) return;
  if (!send({ type: "rematch", game, fleet: placementsOf(fleetFor(rules)) })) return notify(aboutError(null));
  renewFleet(rules);
  releaseShip();
  setGameState({ arranging: false });
}

/** @param {Picture} picture */
export const resign = (picture) =>
  askFirst(t("resign.title"), t("resign.text", opponentOf(picture)), t("resign.no"), t("resign.button"), () =>
    sendOrSaySo({ type: "resign", game: picture.game }),
  );

export function toggleKeepWatching() {
  setGameState({ keepWatching: !gameState().keepWatching });
  watchOn();
}

/** Follow the rematch, or else move to another game that both players are at. */
export async function watchOn() {
  const state = gameState();
  const picture = gameOnScreen();
  if (!state.keepWatching || !picture?.outcome || picture.seat !== null) return;
  if (picture.next_game) return go(gamePath(picture.next_game), { keepWatching: true });
  if (Date.now() - state.endedAt < REMATCH_GRACE_MS) return;
  const next = (await fetchLive(5))?.find(
    ({ game, online, players }) =>
      game !== picture.game && online.every(Boolean) && players.every(({ id }) => id !== session.me?.id),
  );
  if (next && state.keepWatching && state === gameState()) go(gamePath(next.game), { keepWatching: true });
}
