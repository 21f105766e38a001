// The fleet for the next game.

import { hullsOf, squaresOf } from "../game/fleet.js";
import { around } from "../game/squares.js";
import { h } from "../platform/dom.js";
import { fleetFor, state } from "../session/state.js";
import { board } from "./board.js";
import { button, icon } from "./controls.js";
import { editing } from "./fleet-input.js";
import { shipAt } from "./ship.js";

/** @param {Wire.Rules} rules @param {Wire.Placement[] | null} [sent] A fleet that can no longer be changed. */
export function editor(rules, sent) {
  const { hand, hint } = state.visit;
  const { illegal, listeners, shuffle, rotate, ...input } = editing(rules);
  const lifted = hand?.lifted;
  const fleet = (sent ? hullsOf(sent, rules) : fleetFor(rules)).map(
    (hull, index) => (index === hand?.index && lifted) || hull,
  );
  const others = fleet.filter((hull) => hull !== lifted);
  const ships = new Map(others.flatMap((hull) => squaresOf(hull).map((square) => [square, hull])));
  const inHand = hand ? squaresOf(fleet[hand.index]) : [];
  const tooClose = new Set(lifted && !rules.touching ? [...ships.keys()].flatMap(around) : []);

  /** @param {Wire.Square} square @returns {Look} */
  function look(square) {
    const held = inHand.includes(square);
    const hull = (held && lifted) || ships.get(square);
    const blocked = held && illegal;
    return {
      words: [hull?.ship ?? "water", held && (lifted ? "lifted" : "selected"), blocked && "not allowed here"],
      classes: [
        hull && !sent && "handle",
        blocked && "illegal",
        !hull && tooClose.has(square) && "ruled-out",
      ],
      disabled: Boolean(sent),
    };
  }

  return h(
    "section.editor",
    null,
    h(
      "header",
      null,
      h("h2", null, "Your fleet"),
      button("small", rotate, [icon("rotate"), "Rotate"], { disabled: Boolean(sent) }),
      button("small", shuffle, [icon("shuffle"), "Shuffle"], { disabled: Boolean(sent) }),
    ),
    board({
      id: "editor",
      name: "Your fleet",
      ships: fleet.map((hull, index) =>
        shipAt(
          hull,
          index === hand?.index && "selected",
          hull === lifted && (illegal ? "illegal" : "lifted"),
        ),
      ),
      look,
      ...(sent ? {} : { ...input, props: { ...listeners, "aria-describedby": "editor-keys" } }),
    }),
    h(
      "p.hint",
      { class: [illegal && "fault"] },
      sent ? "Ready to sail." : hint || "Drag a ship to move it. Tap it twice to rotate it.",
    ),
    h(
      "p.hint.keys",
      { id: "editor-keys" },
      "Enter lifts and drops a ship, arrows move it, R rotates, S shuffles.",
    ),
  );
}
