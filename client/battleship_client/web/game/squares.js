// Squares go by their names, "A1" to "J10". Rows and columns count from 0.

export const ROWS = "ABCDEFGHIJ";
export const TEN = [...Array(10).keys()];

/** @param {number} value @param {number} most */
export const clamp = (value, most) => Math.max(0, Math.min(most, value));

/** The nearest square on the grid. @param {number} row @param {number} column */
export const squareAt = (row, column) =>
  /** @type {Wire.Square} */ (ROWS[clamp(row, 9)] + (clamp(column, 9) + 1));

/** [row, column] @param {Wire.Square} square */
export const placeOf = (square) => [ROWS.indexOf(square[0]), Number(square.slice(1)) - 1];

export const SQUARES = TEN.flatMap((row) => TEN.map((column) => squareAt(row, column)));

/** The squares that touch this one, corners included. @param {Wire.Square} square */
export function around(square) {
  const [row, column] = placeOf(square);
  const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => squareAt(row + down, column + right)));
  return near.filter((other) => other !== square);
}

/** @param {Wire.Square} square */
export const corners = (square) =>
  around(square).filter((other) => other[0] !== square[0] && other.slice(1) !== square.slice(1));

/** @param {Wire.Square} one @param {Wire.Square} other */
export function distance(one, other) {
  const [[a, b], [c, d]] = [placeOf(one), placeOf(other)];
  return Math.hypot(a - c, b - d);
}
