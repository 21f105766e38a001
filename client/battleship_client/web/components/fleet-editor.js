// The fleet for the next game.

import { hullsOf, squaresOf } from "../game/fleet.js";
import { around } from "../game/squares.js";
import { shipName } from "../game/text.js";
import { h } from "../platform/dom.js";
import { language, t } from "../platform/i18n.js";
import { fleetFor, fleetSent } from "../session/fleets.js";
import { board } from "./board.js";
import { button, icon } from "./controls.js";
import { editing, editorState } from "./fleet-input.js";
import { shipAt } from "./ship.js";

/** @param {Wire.Rules} rules @param {Wire.Placement[] | null} [sent] It can no longer be changed. */
export function editor(rules, sent = fleetSent(rules)) {
  const { hand, hintLanguage } = editorState();
  const hint = hintLanguage === language && editorState().hint;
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
      words: [
        hull ? shipName(hull) : t("square.water"),
        held && t(lifted ? "square.lifted" : "square.selected"),
        blocked && t("square.illegal"),
      ],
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
      h("h2", null, t("fleet.title")),
      button("small", rotate, [icon("rotate"), t("fleet.rotate")], { disabled: Boolean(sent) }),
      button("small", shuffle, [icon("shuffle"), t("fleet.shuffle")], { disabled: Boolean(sent) }),
    ),
    board({
      id: "editor",
      name: t("fleet.title"),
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
    h("p.hint", { class: [illegal && "fault"] }, sent ? t("fleet.ready") : hint || t("fleet.hint")),
    h("p.hint.keys", { id: "editor-keys" }, t("fleet.keys")),
  );
}
