// A bot with no dependencies: node hunter.mjs [ws://127.0.0.1:8000/ws] [RULES] [POOL]
import { spawnSync } from "node:child_process";

const [url = "ws://127.0.0.1:8000/ws", ruleset = "classic", pool] = process.argv.slice(2);

if (!globalThis.WebSocket) {
  // Node 22 has it. From 20.10 until then it is behind a flag, so start again with that.
  const flags = ["--experimental-websocket", "--no-warnings"];
  process.exit(spawnSync(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: "inherit" }).status ?? 1);
}

const squares = [..."ABCDEFGHIJ"].flatMap((letter, row) =>
  Array.from({ length: 10 }, (_, column) => ({ name: `${letter}${column + 1}`, row, column })),
);

/** The next `count` squares: beside a wounded ship if there is one, else on a chessboard's black squares. */
function aim(shots, count) {
  const sunk = shots.flatMap((shot) => shot.squares ?? []);
  const results = new Map(shots.map((shot) => [shot.square, shot.result]));
  const hits = squares.filter(({ name }) => results.get(name) === "hit" && !sunk.includes(name));
  const score = ({ row, column }) =>
    2 * hits.some((hit) => Math.abs(hit.row - row) + Math.abs(hit.column - column) === 1) +
    ((row + column) % 2 === 0) +
    Math.random();
  return squares
    .filter(({ name }) => !results.has(name))
    .map((square) => ({ name: square.name, score: score(square) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ name }) => name);
}

function stop(words, status) {
  (status ? console.error : console.log)(words);
  process.exit(status);
}

const socket = new WebSocket(url);
const send = (command) => socket.send(JSON.stringify(command));
let seat;
let shots;

socket.onopen = () => {
  send({ type: "hello", version: 1, name: "Hunter JS", bot: true });
  send({ type: "seek", ruleset, pool });
};
socket.onerror = socket.onclose = () => stop(`No connection to ${url}.`, 1);
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  const { type, game, seq, outcome } = message;
  // After these, the server's next message says how the game stands.
  const passing = game && ["stale", "game_over", "unavailable"].includes(message.code);
  if (type === "error" && !passing) stop(message.message, 1);
  if (outcome) stop(outcome.winner === null ? "No winner" : outcome.winner === seat ? "I win" : "I lose", 0);
  if (type === "snapshot") [seat, shots] = [message.seat, message.shots[message.seat]];
  if (type === "fired" && message.by === seat) shots.push(...message.shots);
  if (["snapshot", "fired"].includes(type) && message.turn === seat) {
    send({ type: "fire", game, seq, squares: aim(shots, message.shots_due) });
  }
};
