// The whole document: the masthead, the open page, and whatever floats above it.

import { isMineToFinish, isMyTurn, opponentOf } from "../game/picture.js";
import { gamePath } from "../platform/address.js";
import { fetchJson } from "../platform/api.js";
import { childrenOf, focus, h, patch } from "../platform/dom.js";
import { minutes, sentences, t } from "../platform/i18n.js";
import { isHome, linkTo, visit } from "../platform/router.js";
import { isSecondGuest, switchGuest } from "../session/identity.js";
import { aboutError, dialogState, dismiss, notify, toggleSound } from "../session/notices.js";
import { gameOnScreen, secondsWaited, session } from "../session/state.js";
import { button, heading, icon, loading, waitingFor } from "./controls.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let shown = "/ undefined";

export function draw() {
  const { page, failed } = visit;
  const hadFocus = document.activeElement !== document.body;
  const content = failed ? loadFailed() : page ? page.view() : loading(t("app.loading"));
  patch(app, childrenOf([masthead(), h("main", { key: visit }, content), alerts(), dialog()]));
  const name = tabTitle();
  document.title = name ? t("app.title", { page: name }) : t("app.name");
  if (!page && !failed) return;
  // The keyboard goes to a new screen's start, and is never left on nothing.
  const screen = `${visit.path} ${failed || page?.screen?.()}`;
  if (screen !== shown || (hadFocus && document.activeElement === document.body)) {
    focus(page?.focusTarget ?? "h1") ?? focus("h1");
  }
  if (screen !== shown) scrollTo(0, 0);
  shown = screen;
}

/** A browser may remember a failed import until it reloads, and a reload with no network would lose the page. */
async function retry() {
  if (await fetchJson("api/rules")) location.reload();
  else notify(aboutError(null));
}

const loadFailed = () =>
  h(
    "section.panel.alone",
    null,
    heading(t("app.loadFailed")),
    h("p", null, t("app.loadFailedWhy")),
    button("primary.large", retry, t("app.retry")),
  );

/** Another game that waits for this player. The computer can wait for ever. */
const dueElsewhere = () =>
  [...session.games.values()].find(
    (each) => each !== gameOnScreen() && isMyTurn(each) && (each.turn_seconds || !opponentOf(each).bot),
  );

function tabTitle() {
  const picture = gameOnScreen();
  if (session.socket === "lost") return t("socket.lost");
  if (picture && isMineToFinish(picture) ? isMyTurn(picture) : dueElsewhere()) return t("app.yourTurn");
  return visit.page?.title?.() ?? (session.seek && t("app.waiting"));
}

function masthead() {
  const { me, seek, muted } = session;
  const due = !isHome() && dueElsewhere();
  return h(
    "header.masthead",
    null,
    h("a.brand", linkTo("/"), t("app.name")),
    due && h("a.badge.urgent", linkTo(gamePath(due.game)), t("app.yourTurnAgainst", opponentOf(due))),
    !isHome() && seek && h("a.badge", linkTo("/"), t("app.waited", { time: minutes(secondsWaited() ?? 0) })),
    isHome() && me && isSecondGuest() && button("small", () => switchGuest(false), t("guest.first")),
    button("round.quiet", toggleSound, icon(muted ? "muted" : "sound"), {
      "aria-label": t("app.mute"),
      "aria-pressed": muted,
      title: t(muted ? "app.unmute" : "app.mute"),
    }),
  );
}

function alerts() {
  const { socket, me, notice, request } = session;
  return h(
    "aside.alerts",
    { "aria-label": t("app.notices") },
    h(
      "div",
      { role: "status" },
      socket === "lost" && waitingFor(sentences(t("socket.lost"), !me && t("socket.blocked"))),
      socket === "open" && request?.unanswered && waitingFor(t("app.repeating")),
      socket === "refused" &&
        h(
          "p",
          null,
          t("socket.refused"),
          button("small", () => location.reload(), t("socket.reload")),
        ),
    ),
    notice && h("p.notice", null, notice),
  );
}

function dialog() {
  const { question } = dialogState();
  if (!question) return null;
  const close = () => app.querySelector("dialog")?.close();
  const agree = () => {
    close();
    question.act();
  };
  return h(
    "dialog",
    {
      "aria-labelledby": "question",
      onclose: dismiss,
      created: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    },
    h("h2", { id: "question" }, question.title),
    h("p", null, question.text),
    h("div.actions", null, button("plain", close, question.no), button("primary", agree, question.yes)),
  );
}
