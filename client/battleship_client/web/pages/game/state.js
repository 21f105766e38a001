import { clamp } from "../../game/squares.js";
import { changed, update } from "../../platform/redraw.js";
import { pageState } from "../../platform/router.js";
import { serverTime } from "../../platform/socket.js";
import { tab } from "../../platform/storage.js";
import { aimedIn } from "../../session/moves.js";
import { codeOnScreen, gameOnScreen, isConnected, session } from "../../session/state.js";

const HURRY_SECONDS = 10;

export const gameState = pageState(
  /** @returns {GamePageState} */
  () => ({
    watching: false,
    arranging: false,
    saving: false,
    picks: [],
    get aimed() {
      return aimedIn(gameOnScreen());
    },
    fresh: -1,
    said: [null, null],
    endedAt: 0,
    step: null,
    reviewing: false,
    review: null,
  }),
);

/** @param {Partial<GamePageState>} fields */
export const setGameState = (fields) => update(gameState(), fields);

export const isKeptWatching = () => tab.get("watching", "") === codeOnScreen();

/** It outlasts a reload. @param {string} game The one to go on from, or "" to stop. */
export function keepWatching(game) {
  tab.set("watching", game);
  changed();
}

/** @param {Picture | undefined} picture */
export const secondsLeft = (picture) =>
  picture?.deadline
    ? clamp(Math.ceil((picture.deadline - serverTime()) / 1000), picture.turn_seconds ?? Infinity)
    : null;

/** @param {Picture} picture @param {number} left Seconds. */
export const isLow = (picture, left) => left <= Math.min(HURRY_SECONDS, (picture.turn_seconds ?? 0) / 2);

/** Without the server nobody knows the time: after a fault of its own, a turn starts again. */
export const isInTouch = () => isConnected() && !session.late;

/** Until the player may end a game that the opponent has left, or null. @param {Picture | undefined} picture */
export function secondsToClaim(picture) {
  const at = picture && picture.seat !== null && !picture.outcome && picture.claim_at?.[1 - picture.seat];
  return at && isConnected() ? Math.max(0, Math.ceil((at - serverTime()) / 1000)) : null;
}
