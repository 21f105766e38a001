// Starts the client. The flow is one way: events/ change state.js, and views/ draw it.

import { watchOn } from "./events/battle.js";
import { hello } from "./events/identity.js";
import { loadLive, loadRules } from "./events/lists.js";
import { onDown, onMessage } from "./events/messages.js";
import { arrive } from "./events/navigation.js";
import { sound } from "./events/notices.js";
import { stepByKey } from "./events/replay.js";
import { isMyTurn } from "./game/picture.js";
import { pageOf } from "./platform/address.js";
import { start } from "./platform/link.js";
import { changed, changes, gameOnScreen, secondsLeft, secondsWaited, set, state } from "./state.js";
import { draw } from "./views/page.js";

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
