// A board: a grid of 100 buttons over a layer of ships.

import { ROWS, squareAt, TEN } from "../game/squares.js";
import { h } from "../platform/dom.js";
import { setVisit, state } from "../session/state.js";
import { moveCursor, squareAfter } from "./cursor.js";

/**
 * @param {object} board
 * @param {string} board.id
 * @param {string} board.name
 * @param {Child} board.ships
 * @param {(square: Wire.Square) => Look} board.look
 * @param {(square: Wire.Square, event: MouseEvent) => void} [board.pick]
 * @param {(square: Wire.Square) => void} [board.steer] Moves the cursor, in place of the usual way.
 * @param {(key: string, square: Wire.Square) => void} [board.press] Gets the keys that do not move the cursor.
 * @param {View["props"]} [board.props]
 */
export function board({ id, name, ships, look, pick, steer, press, props }) {
  const cursor = state.visit.cursors[id] ?? "A1";

  /** @param {Wire.Square} square */
  function cell(square) {
    const { words, classes, text, heat, disabled } = look(square);
    return h(
      "div",
      { role: "gridcell" },
      h("button.square", {
        type: "button",
        class: classes,
        tabindex: square === cursor ? 0 : -1,
        "data-square": square,
        "data-text": text,
        "aria-label": [square, ...words].filter(Boolean).join(", "),
        "aria-disabled": disabled || null,
        "--warmth": heat,
        onfocus: () => setVisit({ cursors: { ...state.visit.cursors, [id]: square } }),
        onclick: (/** @type {MouseEvent} */ event) => pick?.(square, event),
      }),
    );
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const next = squareAfter(key, cursor);
    if (next || (event.repeat && key === "enter")) event.preventDefault();
    if (!next) press?.(key, cursor);
    else if (steer) steer(next);
    else moveCursor(id, next);
  }

  /** @param {string} side @param {(string | number)[]} labels */
  const scale = (side, labels) =>
    h(
      `div.scale.${side}`,
      { "aria-hidden": true },
      labels.map((label) => h("span", null, label)),
    );

  return h(
    "div.board",
    null,
    scale(
      "columns",
      TEN.map((column) => column + 1),
    ),
    scale("rows", [...ROWS]),
    h(
      "div.sea",
      null,
      h("div.ships", null, ships),
      h(
        "div.grid",
        { id, role: "grid", "aria-label": name, onkeydown, ...props },
        TEN.map((row) =>
          h(
            "div",
            { role: "row" },
            TEN.map((column) => cell(squareAt(row, column))),
          ),
        ),
      ),
    ),
  );
}
