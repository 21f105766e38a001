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

/** @param {Picture} picture */
export const stepOf = (picture) => gameState().step ?? picture.firings.length;

/** Show the game as it was after so many shots. @param {Picture} picture @param {number} shots */
export function stepTo(picture, shots) {
  const step = clamp(shots, picture.firings.length);
  const shot = picture.firings[step - 1];
  setGameState({ keepWatching: false, step, fresh: -1 });
  announce(shot ? sentences(t("replay.shot", { step }), aboutMove(picture, [shot])) : t("replay.before"));
}

/** The arrows step, wherever they have no other job. @param {KeyboardEvent} event */
export function stepByKey(event) {
  const picture = gameOnScreen();
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const taken =
    event.defaultPrevented || event.altKey || event.metaKey || event.target instanceof HTMLInputElement;
  if (by && picture?.outcome && !taken && !gameState().arranging) stepTo(picture, stepOf(picture) + by);
}

/** The review of the shot on screen, and how many shots came before its move. @param {Picture} picture */
export function judged(picture) {
  const { review, reviewing } = gameState();
  const index = stepOf(picture) - 1;
  const firing = picture.firings[index];
  if (!reviewing || !review || !firing) return null;
  const before = picture.firings.findIndex((each) => each.move === firing.move);
  const turn = review.turns[firing.move];
  return { firing, turn, before, shot: turn.shots[index - before] };
}

/** Loaded when a review is first asked for. @type {typeof import("./review.js") | null} */
export let reviewViews = null;

/** @param {Picture} picture */
export async function toggleReview(picture) {
  const [state, mine] = [gameState(), visit];
  update(state, {
    keepWatching: false,
    reviewing: !state.reviewing,
    step: state.reviewing ? null : state.step,
    fresh: -1,
  });
  if (!state.reviewing || state.review) return;
  /** @type {Wire.Review | Wire.Error | null} */
  const reply = await fetchJson(`api/games/${picture.game}/review`);
  if (mine !== visit) return;
  if (!reply || "code" in reply) {
    update(state, { reviewing: false });
    return notify(aboutError(reply));
  }
  const files = { module: "pages/game/review.js", styles: ["pages/game/review.css"] };
  reviewViews = /** @type {typeof reviewViews} */ (await loadRoute(files));
  if (reviewViews) update(state, { review: reply, step: state.step ?? 1 });
  else update(mine, { failed: true });
}
