// Starts the client. The flow is one way: events/ change state.js, and views/ draw it.

import { draw } from "./components/layout.js";
import { isMyTurn } from "./game/picture.js";
import { watchOn } from "./pages/game/actions.js";
import { stepByKey } from "./pages/game/replay.js";
import { loadLive, loadRules } from "./pages/home/state.js";
import { pageOf } from "./platform/address.js";
import { arrive } from "./platform/router.js";
import { start } from "./platform/socket.js";
import { hello } from "./session/identity.js";
import { onDown, onMessage } from "./session/messages.js";
import { sound } from "./session/notices.js";
import { changed, changes, gameOnScreen, secondsLeft, secondsWaited, set, state } from "./session/state.js";

changes.addEventListener("change", draw);
addEventListener("keydown", stepByKey);
addEventListener("popstate", () => {
  set({ keepWatching: false });
  arrive();
});

let shown = "";
setInterval(() => {
  const picture = gameOnScreen();
  const left = secondsLeft(picture);
  const clocks = `${left} ${secondsWaited()}`;
  if (clocks === shown) return;
  shown = clocks;
  if (picture && isMyTurn(picture) && left && left <= 5) sound("hurry");
  changed();
}, 200);

setInterval(() => {
  if (state.link !== "open") return;
  if (!state.ruleSets.length) loadRules();
  if (!state.visit.code && !document.hidden) loadLive();
  watchOn();
}, 5000);

if (state.visit.code) history.replaceState(null, "", pageOf(state.visit.code));
start({ hello, message: onMessage, down: onDown });
loadRules();
changed();
