// Stepping through a finished game, and its review.

import { clamp } from "../../game/squares.js";
import { aboutMove } from "../../game/text.js";
import { fetchJson } from "../../platform/api.js";
import { announce } from "../../platform/dom.js";
import { sentences, t } from "../../platform/i18n.js";
import { update } from "../../platform/redraw.js";
import { loadRoute, visit } from "../../platform/router.js";
import { aboutError, notify } from "../../session/notices.js";
import { gameOnScreen } from "../../session/state.js";
import { gameState, setGameState } from "./state.js";
import { keepWatching } from "./watching.js";

/** @param {Picture} picture */
export const stepOf = (picture) => gameState().step ?? picture.firings.length;

/** The counts of shots that the replay stops at. A review takes a salvo whole, as it was aimed.
 * @param {Picture} picture */
export const stopsOf = ({ firings }) => [
  0,
  ...firings.flatMap(({ move }, n) => (gameState().reviewing && firings[n + 1]?.move === move ? [] : n + 1)),
];

/** The stop that shows so many shots. @param {Picture} picture */
export const stopOf = (picture, shots = stepOf(picture)) =>
  stopsOf(picture).findIndex((each) => each >= clamp(shots, picture.firings.length));

/** @param {Picture} picture @param {number} index Of one of its stops. */
export function goToStop(picture, index) {
  const stops = stopsOf(picture);
  const stop = clamp(index, stops.length - 1);
  const step = stops[stop];
  const shots = picture.firings.slice(stops[stop - 1], step);
  keepWatching("");
  setGameState({ step, fresh: -1 });
  announce(step ? sentences(t("replay.shot", { step }), aboutMove(picture, shots)) : t("replay.before"));
}

/** Show the game as it was after so many shots. @param {Picture} picture @param {number} shots */
export const stepTo = (picture, shots) => goToStop(picture, stopOf(picture, shots));

/** The arrows step, wherever they have no other job. @param {KeyboardEvent} event */
export function stepByKey(event) {
  const picture = gameOnScreen();
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const taken =
    event.defaultPrevented || event.altKey || event.metaKey || event.target instanceof HTMLInputElement;
  if (by && picture?.outcome && !taken && !gameState().arranging) goToStop(picture, stopOf(picture) + by);
}

/** The review of the move on screen, and how many shots came before it. @param {Picture} picture */
export function judged(picture) {
  const { review, reviewing } = gameState();
  const firing = picture.firings[stepOf(picture) - 1];
  if (!reviewing || !review || !firing) return null;
  const before = picture.firings.findIndex((each) => each.move === firing.move);
  return { turn: review.turns[firing.move], before };
}

/** Loaded when a review is first asked for. @type {typeof import("./review.js") | null} */
export let reviewViews = null;

/** @param {Picture} picture */
export async function toggleReview(picture) {
  const [state, mine] = [gameState(), visit];
  keepWatching("");
  update(state, {
    reviewing: !state.reviewing,
    step: state.reviewing ? null : state.step,
    fresh: -1,
  });
  if (state.step) state.step = stopsOf(picture)[stopOf(picture)];
  if (!state.reviewing || state.review) return;
  /** @type {Wire.Review | Wire.Error | null} */
  const reply = await fetchJson(`api/games/${picture.game}/review`);
  if (mine !== visit) return;
  if (!reply || "code" in reply) {
    update(state, { reviewing: false });
    return notify(sentences(t("refused.review"), aboutError(reply)));
  }
  const files = { module: "pages/game/review.js", styles: ["pages/game/review.css"], wording: ["review"] };
  reviewViews = /** @type {typeof reviewViews} */ (await loadRoute(files));
  if (reviewViews) update(state, { review: reply, step: state.step ?? stopsOf(picture)[1] });
  else update(mine, { failed: true });
}
