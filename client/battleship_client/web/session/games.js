// What happens in a game: it goes into the picture and, for the game on screen, is said and sounded.

import { noteCommitments, verdictOn } from "../game/fairness.js";
import { lineOf } from "../game/fleet.js";
import { advance, isMineToFinish, isMyTurn, movesOf, opponentOf, pictureOf } from "../game/picture.js";
import { aboutEnding, aboutMove, headline, who } from "../game/text.js";
import { loadPast } from "../pages/home/state.js";
import { announce } from "../platform/dom.js";
import { go } from "../platform/router.js";
import { send } from "../platform/socket.js";
import { cancelSeek, setSeek } from "./lobby.js";
import { notify, sound } from "./notices.js";
import { changed, fleetFor, gameOnScreen, renewFleet, set, setVisit, state } from "./state.js";

/** The computer answers at once. A person needs this long to see their own shot land first. */
const PACE_MS = 750;
const PHRASE_MS = 6000;

/** Events that are not shown yet. @type {(Wire.Fired | Wire.Ended)[]} */
let queue = [];
let shownAt = 0;
let timer = 0;

/** @param {Wire.Snapshot} snapshot */
export function onSnapshot(snapshot) {
  const { game } = snapshot;
  const picture = pictureOf(snapshot);
  if (!isMineToFinish(picture) && !snapshot.seek_id && game !== state.visit.code) {
    return void state.games.delete(game);
  }
  const before = state.games.get(game);
  const wasMyInvite = state.invites.delete(game) && picture.seat !== null;
  queue = queue.filter((event) => event.game !== game);
  state.games.set(game, picture);
  noteCommitments(picture);
  if (String(picture.fleet?.map(lineOf)) === String(fleetFor(picture.rules).map(lineOf)))
    renewFleet(picture.rules);

  const earlier = state.games.get(picture.rematch_of ?? "");
  if (snapshot.seek_id) {
    setSeek(null);
    go(game);
  } else if (earlier && !earlier.next_game && earlier.seat !== null) {
    earlier.next_game = game;
    cancelSeek();
    if (earlier === gameOnScreen() || !state.visit.code) go(game);
  }
  // A new game's address may follow from the reply that this snapshot is.
  setTimeout(() => {
    if (game === state.visit.code && !before) introduce(picture);
    else if (wasMyInvite) notify(`${opponentOf(picture).name} has joined your game.`);
  });
  if (picture === gameOnScreen() && before) resume(picture, before);
}

/** @param {Picture} picture */
function introduce(picture) {
  if (picture.outcome) return;
  announce(`${picture.players.map((player) => player.name).join(" against ")}. ${headline(picture)}.`);
  if (picture.seat !== null && picture.seq < 2) sound("start");
}

/** @param {Picture} picture @param {Picture} before */
function resume(picture, before) {
  const { aimed } = state.visit;
  if (picture.seq !== before.seq) report(picture, before.firings.length);
  else if (aimed) send(aimed);
}

/** @param {Wire.Fired | Wire.Ended} event */
export function onMove(event) {
  queue.push(event);
  showQueued();
}

function showQueued() {
  clearTimeout(timer);
  while (queue.length) {
    const [event] = queue;
    const picture = state.games.get(event.game);
    const wait = picture && isPaced(picture, event) ? shownAt + PACE_MS - performance.now() : 0;
    if (wait > 0) {
      timer = setTimeout(showQueued, wait);
      break;
    }
    queue.shift();
    if (picture) show(picture, event);
  }
  changed();
}

/** Never where a clock runs: the wait would come out of the player's own time.
 * @param {Picture} picture @param {Wire.Fired | Wire.Ended} event */
const isPaced = (picture, event) =>
  picture === gameOnScreen() &&
  picture.seat !== null &&
  !picture.turn_seconds &&
  event.type === "fired" &&
  picture.players[event.by].bot;

/** @param {Picture} picture @param {Wire.Fired | Wire.Ended} event */
function show(picture, event) {
  const known = picture.firings.length;
  if (!advance(picture, event)) send({ type: "watch", game: picture.game });
  else if (picture === gameOnScreen()) report(picture, known);
  else if (picture.outcome && !state.visit.code) loadPast();
}

/** Say and sound all that is new. @param {Picture} picture @param {number} known How many shots are not. */
function report(picture, known) {
  const news = picture.firings.slice(known);
  const { outcome } = picture;
  const moves = movesOf(news);
  shownAt = performance.now();
  setVisit({ aimed: null, picks: [], fresh: news.at(-1)?.move ?? state.visit.fresh });
  for (const move of moves) {
    announce(
      aboutMove(picture, move) + (move === moves.at(-1) && isMyTurn(picture) ? ` ${headline(picture)}.` : ""),
    );
  }
  const loudest = ["sunk", "hit", "miss"].find((result) => news.some((shot) => shot.result === result));
  if (loudest) sound(loudest);
  if (!outcome) return;
  announce(`${headline(picture)}. ${aboutEnding(picture, outcome)} ${verdictOn(picture, outcome).text}`);
  sound(picture.seat !== null && outcome.winner === picture.seat ? "won" : "over");
  setVisit({ endedAt: Date.now() });
  set({ dialog: null });
}

/** @param {Picture} picture @param {Wire.Presence | Wire.RematchOffered | Wire.Said} event */
export function onAside(picture, event) {
  const tell = picture === gameOnScreen() ? announce : () => {};
  if (event.type === "presence") {
    event.online.forEach((online, seat) => {
      if (seat === picture.seat || online === picture.online[seat]) return;
      tell(`${who(picture, seat)} is ${online ? "here" : "away"}.`);
    });
    Object.assign(picture, { online: event.online, watchers: event.watchers });
  } else if (event.type === "rematch_offered") {
    picture.rematch_asked[event.by] = true;
    tell(`${who(picture, event.by)} asked for a rematch.`);
  } else if (picture === gameOnScreen()) {
    const { said } = state.visit;
    said[event.by] = event;
    tell(`${who(picture, event.by)} said: ${event.phrase}.`);
    setTimeout(() => {
      if (said[event.by] === event) said[event.by] = null;
      changed();
    }, PHRASE_MS);
  }
}
