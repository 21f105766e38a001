// Games to watch, and one's own.

import { button, playerName } from "../../components/controls.js";
import { isMineToFinish, isMyTurn, opponentOf } from "../../game/picture.js";
import { ago, capital, count } from "../../game/text.js";
import { codeIn } from "../../platform/address.js";
import { field, h } from "../../platform/dom.js";
import { go, linkTo } from "../../platform/router.js";
import { serverTime } from "../../platform/socket.js";
import { state } from "../../session/state.js";
import { showMore } from "./state.js";

/** @param {string} game @param {Child} names @param {(string | false)[]} facts @param {Child} badge */
const row = (game, names, facts, badge) =>
  h(
    "li",
    { key: game },
    h(
      "a",
      linkTo(game),
      h("span", null, h("span.names", null, names), h("small", null, facts.filter(Boolean).join(" · "))),
      badge,
    ),
  );

/** @param {string} text */
const badge = (text, kind = "") => h(`span.badge.${kind}`, null, text);

/** @param {"live" | "past"} list */
const more = (list) =>
  (state[list]?.length ?? 0) > state.rows[list] && button("small", () => showMore(list), "Show more");

export function liveGames() {
  const attended = (/** @type {Wire.GameSummary} */ game) => game.online.filter(Boolean).length;
  const games = [...(state.live ?? [])].sort((one, other) => attended(other) - attended(one));
  const rows = games
    .slice(0, state.rows.live)
    .map((game) =>
      row(
        game.game,
        [playerName(game.players[0]), h("i", null, " v "), playerName(game.players[1])],
        [
          capital(game.ruleset),
          `${game.afloat.join("–")} afloat`,
          game.watchers > 0 && `${game.watchers} watching`,
          !attended(game) && "both away",
        ],
        badge(state.games.has(game.game) ? "Resume" : "Watch"),
      ),
    );
  return h(
    "section",
    null,
    h("h2", null, "Live games"),
    rows.length
      ? h("ul.games", null, rows)
      : state.live && h("p.empty", null, "No public game is on just now."),
    more("live"),
    h(
      "form.joined",
      { onsubmit: openCode },
      h("input", {
        "aria-label": "A game’s code or link",
        placeholder: "Have a game code?",
        required: true,
        autocapitalize: "characters",
      }),
      h("button.button", null, "Open"),
    ),
  );
}

/** @param {SubmitEvent} event */
function openCode(event) {
  event.preventDefault();
  go(codeIn(field(event).querySelector("input")?.value ?? "") || null);
}

export function ownGames() {
  const running = [...state.games.values()]
    .filter(isMineToFinish)
    .map((picture) =>
      row(
        picture.game,
        playerName(opponentOf(picture)),
        [capital(picture.rules.name), "in progress"],
        isMyTurn(picture) ? badge("Your turn", "urgent") : badge("Resume"),
      ),
    );
  const invites = [...state.invites.values()].map(({ game, rules }) =>
    row(game, "Your invite", [capital(rules.name), "nobody has joined yet"], badge("Open")),
  );
  const past = (state.past ?? []).slice(0, state.rows.past).map((game) => {
    const seat = game.players.findIndex((player) => player.id === state.me?.id);
    const won = game.winner === seat;
    return row(
      game.game,
      playerName(game.players[seat ? 0 : 1]),
      [capital(game.ruleset), count(game.shots[seat], "shot"), ago(serverTime() - (game.ended ?? 0))],
      badge(game.winner === null ? capital(game.reason ?? "") : won ? "Won" : "Lost", won ? "won" : ""),
    );
  });
  const rows = [...running, ...invites, ...past];
  return h(
    "section",
    null,
    h("h2", null, "Your games"),
    rows.length
      ? h("ul.games", null, rows)
      : state.past && h("p.empty", null, "Your games will be logged here."),
    more("past"),
  );
}
