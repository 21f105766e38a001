// Calling the player to a game of theirs that has begun, or waits for their shot.

import { isMineToFinish, isMyTurn, opponentOf } from "../game/picture.js";
import { gamePath } from "../platform/address.js";
import { announce } from "../platform/dom.js";
import { t } from "../platform/i18n.js";
import { showNotification } from "../platform/notifications.js";
import { changed } from "../platform/redraw.js";
import { go, visit } from "../platform/router.js";
import { browser } from "../platform/storage.js";
import { isTouched } from "../platform/taps.js";
import { dialogState, sound } from "./notices.js";
import { codeOnScreen, gameOnScreen, isProjecting, session } from "./state.js";

const SEEN_MS = 2000;
let noted = { game: "", at: 0 };

/** The computer can wait for ever. @param {Picture} picture */
export const isDue = (picture) =>
  isMyTurn(picture) && Boolean(picture.turn_seconds || !opponentOf(picture).bot);

/** The game that the banner leads to: a turn before a start, and the nearest deadline first. */
export const gameElsewhere = () =>
  [...session.games.values()]
    .filter((each) => each !== gameOnScreen() && (isDue(each) || session.calls.has(each.game)))
    .sort((a, b) => Number(isDue(b)) - Number(isDue(a)) || (a.deadline ?? 1e15) - (b.deadline ?? 1e15))[0];

/** @param {Picture} picture */
export const aboutCall = (picture) => t(isMyTurn(picture) ? "call.turn" : "call.begun", opponentOf(picture));

/** @param {Picture} picture */
export function call(picture) {
  const { game } = picture;
  if (!isMineToFinish(picture) || (game !== codeOnScreen() && isSeenInAnotherTab(game))) return;
  showNotification(aboutCall(picture), game, session.muted, () => go(gamePath(game)));
  if (game === codeOnScreen()) return;
  session.calls.add(game);
  announce(aboutCall(picture));
  sound("call");
  checkCalls();
  changed();
}

/** Go to a game that the player asked for, though never out of one that they are playing. @param {string} game */
export function openGame(game) {
  if (!isPlaying() && !isProjecting()) go(gamePath(game));
  const picture = session.games.get(game);
  if (picture) call(picture);
}

/** Whether the player may be taken to another page. */
export const isIdle = () =>
  !(isPlaying() || isProjecting() || isTouched() || dialogState().question || visit.page?.isBusy?.());

function isPlaying() {
  const picture = gameOnScreen();
  return picture && isMineToFinish(picture);
}

/** @param {string} game */
function isSeenInAnotherTab(game) {
  const seen = browser.get("seen", noted);
  return seen.game === game && seen.at !== noted.at && Date.now() - seen.at < SEEN_MS;
}

/** Tell the other tabs. @param {string} game The one that this tab shows, or "". */
function noteSeen(game) {
  if (game === noted.game && (!game || Date.now() - noted.at < SEEN_MS / 2)) return;
  const isOurs = browser.get("seen", noted).at === noted.at;
  noted = { game, at: Date.now() };
  if (game || isOurs) browser.set("seen", noted);
}

// At once, or a turn that came in the next moment would call nobody.
addEventListener("pagehide", () => noteSeen(""));
document.addEventListener("visibilitychange", () => document.hidden && noteSeen(""));

/** Answer a call as soon as the player is idle. */
export function checkCalls() {
  const shown = codeOnScreen();
  noteSeen(document.hidden ? "" : shown);
  for (const game of session.calls) {
    if (game === shown || session.games.get(game)?.outcome !== null || isSeenInAnotherTab(game)) {
      session.calls.delete(game);
      changed();
    }
  }
  const [game] = session.calls;
  if (game && isIdle()) go(gamePath(game));
}
