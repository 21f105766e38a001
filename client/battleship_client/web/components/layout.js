// The whole page: the masthead, the screen for this address, and whatever floats above it.

import { isMineToFinish, isMyTurn, opponentOf } from "../game/picture.js";
import { headline, minutes } from "../game/text.js";
import { battle } from "../pages/game/battle.js";
import { invitation } from "../pages/game/invite.js";
import { home } from "../pages/home/index.js";
import { focus, h, patch } from "../platform/dom.js";
import { linkTo } from "../platform/router.js";
import { isSecondGuest, switchGuest } from "../session/identity.js";
import { asSecondGuest, playOnline } from "../session/lobby.js";
import { sendOrSaySo, toggleSound } from "../session/notices.js";
import { chosenRules, gameOnScreen, inviteOnScreen, secondsWaited, set, state } from "../session/state.js";
import { button, icon, title, waitingFor } from "./controls.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let shown = "home";

export function draw() {
  const [name, content] = screen();
  const hadFocus = document.activeElement !== document.body;
  patch(app, [masthead(), h("main", { key: state.visit.code }, content), alerts(), dialog() ?? ""]);
  document.title = tabTitle();
  // The keyboard goes to a new screen's start, and is never left on nothing.
  if (name !== shown || (hadFocus && document.activeElement === document.body)) {
    focus(app.querySelector(".playing") ? ".target [tabindex='0']" : "h1");
  }
  if (name !== shown) scrollTo(0, 0);
  shown = name;
}

/** @returns {[string, Child]} */
function screen() {
  const { code, missing } = state.visit;
  const [picture, invited] = [gameOnScreen(), inviteOnScreen()];
  if (!code) return ["home", home()];
  if (picture) return [`${code} ${Boolean(picture.outcome)} ${state.visit.arranging}`, battle(picture)];
  if (invited) return ["invite", invitation(invited)];
  if (!missing)
    return [
      "loading",
      h("section.panel.alone", null, h("h1.unseen", null, code), waitingFor("Finding the game.")),
    ];
  const way = h("a.button.primary.large", linkTo(null), "Start a game");
  return [
    "missing",
    h("section.panel.alone", null, title("Nothing in these waters."), h("p", null, missing), way),
  ];
}

/** Another game that waits for this player. The computer can wait for ever. */
const dueElsewhere = () =>
  [...state.games.values()].find(
    (each) => each !== gameOnScreen() && isMyTurn(each) && (each.turn_seconds || !opponentOf(each).bot),
  );

function tabTitle() {
  const picture = gameOnScreen();
  if (state.link === "lost") return "Reconnecting… · Battleship";
  if (picture && isMineToFinish(picture) ? isMyTurn(picture) : dueElsewhere())
    return "● Your turn · Battleship";
  if (picture) return `${headline(picture)} · Battleship`;
  return state.seek ? "Waiting… · Battleship" : "Battleship";
}

function masthead() {
  const { code } = state.visit;
  const due = code && dueElsewhere();
  return h(
    "header.masthead",
    null,
    h("a.brand", linkTo(null), "Battleship"),
    due && h("a.badge.urgent", linkTo(due.game), `Your turn against ${opponentOf(due).name}`),
    code && state.seek && h("a.badge", linkTo(null), `Waiting ${minutes(secondsWaited() ?? 0)}`),
    !code && state.me && isSecondGuest() && button("small", () => switchGuest(false), "Back to first guest"),
    button("round.quiet", toggleSound, icon(state.muted ? "muted" : "sound"), {
      "aria-label": "Mute",
      "aria-pressed": state.muted,
      title: state.muted ? "Turn sound on" : "Mute",
    }),
  );
}

const alerts = () =>
  h(
    "aside.alerts",
    { "aria-label": "Notices" },
    h(
      "div",
      { role: "status" },
      state.link === "lost" &&
        waitingFor("Reconnecting…", !state.me && " The page loaded, but its websocket has not got through."),
      state.link === "refused" &&
        h(
          "p",
          null,
          "The server has closed the connection.",
          button("small", () => location.reload(), "Reload"),
        ),
    ),
    state.notice && h("p.notice", null, state.notice),
  );

function dialog() {
  const [picture, rules] = [gameOnScreen(), chosenRules()];
  if (state.dialog === "resign" && picture) {
    const resign = () => sendOrSaySo({ type: "resign", game: picture.game });
    const text = `${opponentOf(picture).name} wins, and both fleets are shown.`;
    return question("Resign this game?", text, "Keep playing", "Resign", resign);
  }
  if (state.dialog === "second guest" && rules) {
    const text =
      "Another tab is looking for an opponent as you. This one can be somebody else, and play against it.";
    const play = () => asSecondGuest(() => playOnline(rules));
    return question("You are already waiting", text, "Cancel", "Play as a second guest", play);
  }
  return null;
}

/** @param {string} heading @param {string} text @param {string} no @param {string} yes @param {() => void} act */
function question(heading, text, no, yes, act) {
  const close = () => app.querySelector("dialog")?.close();
  const agree = () => {
    close();
    act();
  };
  return h(
    "dialog",
    {
      "aria-labelledby": "question",
      onclose: () => set({ dialog: null }),
      created: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    },
    h("h2", { id: "question" }, heading),
    h("p", null, text),
    h("div.actions", null, button("plain", close, no), button("primary", agree, yes)),
  );
}
