import { clamp } from "../../game/squares.js";
import { update } from "../../platform/redraw.js";
import { pageState, visit } from "../../platform/router.js";
import { serverTime } from "../../platform/socket.js";

export const gameState = pageState(
  /** @returns {GamePageState} */
  () => ({
    watching: false,
    keepWatching: Boolean(visit.options.keepWatching),
    arranging: false,
    copied: false,
    picks: [],
    aimed: null,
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

/** @param {Picture | undefined} picture */
export const secondsLeft = (picture) =>
  picture?.deadline
    ? clamp(Math.ceil((picture.deadline - serverTime()) / 1000), picture.turn_seconds ?? Infinity)
    : null;
