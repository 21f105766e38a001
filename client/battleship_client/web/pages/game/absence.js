// What the player should know when somebody is not playing: the opponent has left, or turns were missed.

import { button } from "../../components/controls.js";
import { opponentOf } from "../../game/picture.js";
import { aboutMissedTurns } from "../../game/text.js";
import { h } from "../../platform/dom.js";
import { t } from "../../platform/i18n.js";
import { requestOnce } from "../../session/moves.js";
import { secondsToClaim } from "./state.js";

/** A win can be claimed only while a clock runs, and in a tournament nothing else can.
 * @param {Picture} picture @param {number} count Seconds to go. */
export const aboutClaim = (picture, count) =>
  t(`claim.${picture.deadline ? "win" : "off"}.${count ? "soon" : "now"}`, {
    name: opponentOf(picture).name,
    count,
  });

/** It lies over the player's own waters, where nothing can be pressed. @param {Picture} picture */
export function absenceCard(picture) {
  const { game, seat, deadline, tournament } = picture;
  if (seat === null) return null;
  const wait = secondsToClaim(picture);
  const text =
    wait === null
      ? aboutMissedTurns(picture, seat) || aboutMissedTurns(picture, 1 - seat)
      : aboutClaim(picture, wait);
  /** @param {string} kind @param {boolean} win */
  const claim = (kind, win) =>
    button(kind, () => requestOnce({ type: "claim", game, win }), t(win ? "claim.win" : "claim.off"), {
      disabled: wait !== 0,
    });
  return (
    text &&
    h(
      "div.absence",
      null,
      h("p", null, text),
      wait !== null &&
        h(
          "div.actions",
          null,
          Boolean(deadline) && claim("small.primary", true),
          !tournament && claim("small", false),
        ),
    )
  );
}
