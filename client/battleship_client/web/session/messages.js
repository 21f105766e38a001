// Where each of the server's messages goes.

import { watchOn } from "../pages/game/actions.js";
import { gone, load } from "../platform/router.js";
import { onAside, onMove, onSnapshot } from "./games.js";
import { helloRefused, welcomed } from "./identity.js";
import { sendSeek, setSeek, withdrawn } from "./lobby.js";
import { notify } from "./notices.js";
import { changed, set, setVisit, state } from "./state.js";

/** Refusals that only say that the game moved on first, which the screen is about to show. */
const OVERTAKEN = ["stale", "not_your_turn", "game_over"];

/** @param {Wire.Message} message */
export function onMessage(message) {
  const picture = "game" in message ? state.games.get(message.game ?? "") : undefined;
  switch (message.type) {
    case "pong":
      return;
    case "welcome":
      onWelcome(message);
      break;
    case "cancelled":
      if (message.seek_id && message.seek_id !== state.seek?.command.seek_id) break;
      if (message.seek_id) notify("The search ended without a game. You can start another.");
      setSeek(null);
      break;
    case "invited":
      if (message.host.id === state.me?.id || message.game === state.visit.code) {
        state.invites.set(message.game, message);
      }
      break;
    case "snapshot":
      onSnapshot(message);
      break;
    case "fired":
    case "ended":
      if (picture) onMove(message);
      else if (state.invites.has(message.game)) onWithdrawal(message.game);
      break;
    case "presence":
    case "rematch_offered":
    case "said":
      if (picture) onAside(picture, message);
      break;
    case "next_game":
      if (picture) picture.next_game = message.next;
      watchOn();
      break;
    case "error":
      onError(message);
  }
  changed();
}

/** @param {boolean} forGood */
export const onDown = (forGood) => set({ link: forGood ? "refused" : "lost" });

/** @param {Wire.Welcome} welcome */
function onWelcome(welcome) {
  welcomed(welcome);
  const { code } = state.visit;
  for (const known of [state.games, state.invites]) {
    for (const game of known.keys()) if (game !== code && !welcome.games.includes(game)) known.delete(game);
  }
  if (!code || !welcome.games.includes(code)) load();
  sendSeek();
}

/** @param {string} code */
function onWithdrawal(code) {
  const invited = state.invites.get(code);
  gone(code, "That invite is no longer open.");
  if (invited && invited.host.id === state.me?.id) withdrawn(invited);
}

/** @param {Wire.Error} error */
function onError(error) {
  const { code, game, message, ref } = error;
  if (state.link !== "open") return helloRefused(error);
  if (game && (code === "no_such_game" || state.invites.has(game))) {
    if (code === "no_such_game" || code === "game_over") return gone(game, message);
  }
  // After `unavailable` a snapshot follows, and settles whether the shot needs sending again.
  if (ref === "fire" && code !== "unavailable") setVisit({ aimed: null });
  if (!OVERTAKEN.includes(code)) notify(message);
}
