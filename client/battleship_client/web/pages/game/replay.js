// Stepping through a finished game, and its review.

import { clamp } from "../../game/squares.js";
import { aboutMove } from "../../game/text.js";
import { fetchJson } from "../../platform/address.js";
import { announce } from "../../platform/dom.js";
import { NO_LINK } from "../../platform/socket.js";
import { notify } from "../../session/notices.js";
import { gameOnScreen, set, setVisit, state } from "../../session/state.js";

/** @param {Picture} picture */
export const stepOf = (picture) => state.visit.step ?? picture.firings.length;

/** Show the game as it was after so many shots. @param {Picture} picture @param {number} shots */
export function stepTo(picture, shots) {
  const step = clamp(shots, picture.firings.length);
  const shot = picture.firings[step - 1];
  set({ keepWatching: false });
  setVisit({ step, fresh: -1 });
  announce(shot ? `Shot ${step}. ${aboutMove(picture, [shot])}` : "Before the first shot.");
}

/** The arrows step, wherever they have no other job. @param {KeyboardEvent} event */
export function stepByKey(event) {
  const picture = gameOnScreen();
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const taken =
    event.defaultPrevented || event.altKey || event.metaKey || event.target instanceof HTMLInputElement;
  if (by && picture?.outcome && !taken && !state.visit.arranging) stepTo(picture, stepOf(picture) + by);
}

/** @param {Picture} picture */
export async function toggleReview(picture) {
  const { visit } = state;
  set({ keepWatching: false });
  setVisit({ reviewing: !visit.reviewing, step: visit.reviewing ? null : visit.step, fresh: -1 });
  if (!visit.reviewing || visit.review) return;
  /** @type {Wire.Review | Wire.Error | null} */
  const reply = await fetchJson(`api/games/${picture.game}/review`);
  if (visit !== state.visit) return;
  if (reply && !("code" in reply)) return setVisit({ review: reply, step: visit.step ?? 1 });
  setVisit({ reviewing: false });
  notify(reply?.message ?? NO_LINK);
}
