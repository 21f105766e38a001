// The move list, and the controls that step through a finished game.

import { button, icon } from "../../components/controls.js";
import { aboutResult, who } from "../../game/text.js";
import { field, h } from "../../platform/dom.js";
import { state } from "../../session/state.js";
import { stepOf, stepTo } from "./replay.js";

let followed = "";

/** Keep the present shot in view, but only when it changes: the reader may have scrolled back.
 * @param {HTMLElement} list @param {string} position */
function follow(list, position) {
  if (position === followed) return;
  followed = position;
  const row = /** @type {HTMLElement | null} */ (list.querySelector(".current"));
  list.scrollTop = row ? row.offsetTop - list.clientHeight / 2 : 0;
}

/** @param {Picture} picture */
export function moveList(picture) {
  const step = stepOf(picture);
  const rows = picture.firings.map((shot, index) =>
    h(
      "li",
      {
        class: [shot.result, index + 1 === step && "current", shot.by === (picture.seat ?? 0) && "ours"],
        onclick: picture.outcome && (() => stepTo(picture, index + 1)),
      },

      h("b", null, shot.square),
      h("span", null, aboutResult(shot), shot.auto && " (clock)"),
      h("bdi", null, who(picture, shot.by)),
    ),
  );
  const patched = (/** @type {HTMLElement} */ list) =>
    follow(list, `${state.visit.since} ${step} ${innerWidth}`);
  return h(
    "section.moves",
    null,
    h("h2", null, "Log"),
    h("ol", { tabindex: 0, "aria-label": "Moves", patched }, rows),
    !rows.length && h("p.empty", null, "No shots fired."),
  );
}

/** @param {Picture} picture */
export function stepper(picture) {
  const [step, total] = [stepOf(picture), picture.firings.length];
  /** @param {Parameters<typeof icon>[0]} name @param {string} label @param {number} to */
  const jump = (name, label, to) =>
    button("round", () => stepTo(picture, to), icon(name), {
      "aria-label": label,
      disabled: to === step || to < 0 || to > total,
    });
  return (
    total > 0 &&
    h(
      "div.stepper",
      { role: "group", "aria-label": "Replay" },
      jump("first", "Start", 0),
      jump("back", "Previous shot", step - 1),
      jump("forward", "Next shot", step + 1),
      jump("last", "End", total),
      h("input", {
        type: "range",
        max: total,
        value: String(step),
        "aria-label": "Shots shown",
        oninput: (/** @type {Event} */ event) => stepTo(picture, Number(field(event).value)),
      }),
      h("span", null, `${step} / ${total}`),
    )
  );
}
