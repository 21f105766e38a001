// Hunts on a chessboard's black squares, and closes in after a hit: battleship arena line_hunter.mjs
import { createInterface } from "node:readline";

const squares = Array.from({ length: 100 }, (_, at) => ({ at, row: Math.floor(at / 10), column: at % 10 }));
let seed = 1;

// Math.random takes no seed, and with the game's seed a run can be repeated.
function choose(choices) {
  seed = (seed * 48271) % 2147483647;
  return choices[seed % choices.length];
}

// The grid has 100 characters, row by row: "-" is unshot, and "+" is a hit on a ship still afloat.
function aim(grid) {
  const unshot = squares.filter(({ at }) => grid[at] === "-");
  const hits = squares.filter(({ at }) => grid[at] === "+");
  const besideAHit = unshot.filter(({ row, column }) =>
    hits.some((hit) => Math.abs(hit.row - row) + Math.abs(hit.column - column) === 1),
  );
  const black = unshot.filter(({ row, column }) => (row + column) % 2 === 0);
  const { row, column } = choose([besideAHit, black, unshot].find((choices) => choices.length));
  return `${"ABCDEFGHIJ"[row]}${column + 1}`;
}

console.log("ready");
for await (const line of createInterface({ input: process.stdin })) {
  const words = line.split(" ");
  if (words[0] === "game") seed = Number(words[2]) || 1;
  if (words[0] === "aim") console.log(`fire ${aim(words[1])}`);
}
