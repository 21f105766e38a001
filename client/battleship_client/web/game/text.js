// The game in sentences, for the screen and for screen readers alike.

import { isMyTurn } from "./picture.js";

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} seconds */
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** @param {Wire.Rules} rules */
export function aboutRules({ ships, touching, salvo, shoot_again }) {
  const fleet = `${count(ships.length, "ship")}${touching ? "" : " that may not touch"}`;
  const turn = salvo ? "Each turn, one shot for every ship you have afloat" : "One shot a turn";
  return `${fleet}. ${turn}${shoot_again ? ", and another after a hit" : ""}.`;
}

/** @param {number | null} seconds */
export const aboutClock = (seconds) => (seconds ? `${count(seconds, "second")} a turn` : "No clock");

/** @param {Picture} picture @param {number} seat */
export const who = (picture, seat) => (seat === picture.seat ? "You" : picture.players[seat].name);

/** @param {Picture} picture @param {number} seat */
export const whose = (picture, seat) => (seat === picture.seat ? "Your" : `${picture.players[seat].name}’s`);

/** @param {Wire.Shot} shot */
export const aboutResult = ({ result, ship }) => (ship ? `${ship} sunk` : result);

/** @param {Picture} picture @param {Firing[]} move */
export function aboutMove(picture, move) {
  const [{ by, auto }] = move;
  const shooter = auto ? `${whose(picture, by)} time ran out. The clock` : who(picture, by);
  return `${shooter} fired at ${move.map((shot) => `${shot.square}: ${aboutResult(shot)}`).join(", ")}.`;
}

/** @param {Picture} picture */
export function headline(picture) {
  const { outcome, turn, seat, shots_due } = picture;
  if (outcome?.winner === null) return `Game ${outcome.reason}`;
  if (outcome) return outcome.winner === seat ? "You won" : `${who(picture, outcome.winner)} won`;
  if (turn === null) return "Game over";
  return `${whose(picture, turn)} turn${isMyTurn(picture) && shots_due > 1 ? `: ${shots_due} shots` : ""}`;
}

/** @param {Picture} picture @param {Wire.Outcome} outcome */
export function aboutEnding(picture, { winner, reason }) {
  if (winner === null) return reason === "aborted" ? "A first turn was missed." : "Nobody came back to it.";
  if (reason === "resigned") return `${who(picture, 1 - winner)} resigned.`;
  if (reason === "timeout") return `${who(picture, 1 - winner)} ran out of time.`;
  const shots = picture.firings.filter((firing) => firing.by === winner).length;
  return `${whose(picture, 1 - winner)} fleet went down in ${shots} shots.`;
}

/** @param {number} milliseconds */
export function ago(milliseconds) {
  const past = Math.floor(milliseconds / 60_000);
  if (past < 1) return "just now";
  if (past < 60) return `${past} min ago`;
  return `${past < 1440 ? count(Math.floor(past / 60), "hour") : count(Math.floor(past / 1440), "day")} ago`;
}
