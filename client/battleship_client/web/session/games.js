// The games that this tab follows, kept up to date whichever page is open.

import { noteCommitments } from "../game/fairness.js";
import { lineOf } from "../game/fleet.js";
import { advance, isMineToFinish, opponentOf, pictureOf } from "../game/picture.js";
import { person, spokenHeadline } from "../game/text.js";
import { gamePath } from "../platform/address.js";
import { announce } from "../platform/dom.js";
import { sentences, t } from "../platform/i18n.js";
import { changed, update } from "../platform/redraw.js";
import { go, isHome, pageState, visit } from "../platform/router.js";
import { send } from "../platform/socket.js";
import { answersSeek, cancelSeek } from "./lobby.js";
import { notify, sound } from "./notices.js";
import { codeOnScreen, fleetFor, gameOnScreen, remember, renewFleet, session } from "./state.js";

/** The computer answers at once. A person needs this long to see their own shot land first. */
const PACE_MS = 750;

/** Events that are not shown yet. @type {(Wire.Fired | Wire.Ended)[]} */
let queue = [];
let shownAt = 0;
let timer = 0;

/** Why the address has no game to show. */
export const absence = pageState(() => ({ why: "" }));

/** @param {string} code @param {string} why */
export function gone(code, why) {
  session.games.delete(code);
  session.invites.delete(code);
  if (code === codeOnScreen()) update(absence(), { why });
}

/** @param {Wire.Snapshot} snapshot */
export function onSnapshot(snapshot) {
  const { game } = snapshot;
  const picture = pictureOf(snapshot);
  if (!isMineToFinish(picture) && !answersSeek(snapshot) && game !== codeOnScreen()) {
    return void session.games.delete(game);
  }
  const before = session.games.get(game);
  const wasMyInvite = session.invites.delete(game) && picture.seat !== null;
  queue = queue.filter((event) => event.game !== game);
  session.games.set(game, picture);
  noteCommitments(picture);
  if (String(picture.fleet?.map(lineOf)) === String(fleetFor(picture.rules).map(lineOf)))
    renewFleet(picture.rules);

  const earlier = session.games.get(picture.rematch_of ?? "");
  if (answersSeek(snapshot)) {
    remember({ seek: null });
    go(gamePath(game));
  } else if (earlier && !earlier.next_game && earlier.seat !== null) {
    earlier.next_game = game;
    // A rematch that was agreed in another tab is only listed here.
    const [awaited, shown] = [session.awaitedRematches.delete(earlier.game), earlier === gameOnScreen()];
    if (awaited || shown) cancelSeek();
    if (shown || (awaited && isHome())) go(gamePath(game));
  }
  // A new game's address may follow from the reply that this snapshot is.
  setTimeout(() => {
    if (game === codeOnScreen() && !before) introduce(picture);
    else if (wasMyInvite) notify(t("invite.joined", opponentOf(picture)));
  });
  if (before && picture.seq !== before.seq) report(picture, before.firings.length);
}

/** @param {Picture} picture */
function introduce(picture) {
  if (picture.outcome) return;
  const [first, second] = picture.players.map((player) => player.name);
  announce(sentences(t("game.players", { first, second }), spokenHeadline(picture)));
  if (picture.seat !== null && picture.seq < 2) sound("start");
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
    const picture = session.games.get(event.game);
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
  else report(picture, known);
}

/** @param {Picture} picture @param {number} known How many of its shots are not new. */
function report(picture, known) {
  if (picture === gameOnScreen()) shownAt = performance.now();
  visit.page?.onProgress?.(picture, known);
}

/** @param {Picture} picture @param {Wire.Presence | Wire.RematchOffered} event */
export function onAside(picture, event) {
  const tell = picture === gameOnScreen() ? announce : () => {};
  if (event.type === "presence") {
    event.online.forEach((online, seat) => {
      if (seat === picture.seat || online === picture.online[seat]) return;
      tell(t(online ? "player.isHere" : "player.isAway", picture.players[seat]));
    });
    Object.assign(picture, { online: event.online, watchers: event.watchers });
  } else {
    picture.rematch_asked[event.by] = true;
    tell(t(`rematch.asked.${person(picture, event.by)}`, picture.players[event.by]));
  }
}
