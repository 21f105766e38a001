// Moving between home and games without leaving the page, so the socket stays open.

import { isMineToFinish } from "../game/picture.js";
import { loadLive, loadPast } from "../pages/home/state.js";
import { gameOnScreen, inviteOnScreen, newVisit, set, setVisit, state } from "../session/state.js";
import { pageOf } from "./address.js";
import { ask, send } from "./socket.js";

/** @param {string | null} code A game, or null for home. */
export function go(code) {
  if (code === state.visit.code) return;
  history.pushState(null, "", pageOf(code));
  arrive();
}

/** The props of a link that stays in the page, unless it is opened in another tab. @param {string | null} code */
export const linkTo = (code) => ({
  href: pageOf(code),
  onclick(/** @type {MouseEvent} */ event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    set({ keepWatching: false });
    go(code);
  },
});

export function arrive() {
  leave();
  set({ visit: newVisit(), dialog: null });

  if (state.link === "open" && !gameOnScreen() && !inviteOnScreen()) load();
}

/** Ask for whatever the address shows. */
export async function load() {
  const { visit } = state;
  if (!visit.code) return Promise.all([loadLive(), loadPast()]);
  const reply = await ask({ type: "watch", game: visit.code });
  if (visit !== state.visit) return;
  if (reply?.type === "error" && reply.code !== "unavailable") gone(visit.code, reply.message);
}

/** @param {string} code @param {string} why */
export function gone(code, why) {
  state.games.delete(code);
  state.invites.delete(code);
  setVisit(code === state.visit.code ? { missing: why } : {});
}

/** One's own unfinished games, invites and rematch offers are still followed from elsewhere. */
function leave() {
  const { code } = state.visit;
  const game = gameOnScreen();
  const offered = game?.rematch_asked[game.seat ?? -1] && !game.next_game;
  const hosting = state.me && inviteOnScreen()?.host.id === state.me.id;
  if (!code || offered || hosting || (game && isMineToFinish(game))) return;
  send({ type: "unwatch", game: code });
  state.games.delete(code);
  state.invites.delete(code);
}
