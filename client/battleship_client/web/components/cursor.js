// The keyboard in a grid: one tab stop, moved by the arrows or by typing a square's name.

import { placeOf, ROWS, squareAt } from "../game/squares.js";
import { focus } from "../platform/dom.js";
import { changed, state } from "../session/state.js";

/** @param {string} grid @param {Wire.Square} square */
export function moveCursor(grid, square) {
  state.visit.cursors[grid] = square;
  changed();
  // After the drawing, so that a screen reader gets the square's new name.
  queueMicrotask(() => focus(`#${grid} [data-square=${square}]`)?.scrollIntoView({ block: "nearest" }));
}

/** Where a key leads, if anywhere. @param {string} key @param {Wire.Square} square */
export function squareAfter(key, square) {
  const [row, column] = placeOf(square);
  if (/^[a-j]$/.test(key)) return squareAt(ROWS.indexOf(key.toUpperCase()), column);
  if (/^\d$/.test(key)) return squareAt(row, (Number(key) || 10) - 1);
  const step = {
    arrowup: [-1, 0],
    arrowdown: [1, 0],
    arrowleft: [0, -1],
    arrowright: [0, 1],
    pageup: [-9, 0],
    pagedown: [9, 0],
    home: [0, -9],
    end: [0, 9],
  }[key];
  return step && squareAt(row + step[0], column + step[1]);
}
