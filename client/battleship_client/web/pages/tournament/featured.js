// The projector's live game. It keeps a picture of its own, with no seat and no fleet, and draws only shots
// and wrecks, so it is the same whoever this browser is signed in as.

import { board } from "../../components/board.js";
import { shipAt } from "../../components/ship.js";
import { shownName } from "../../game/names.js";
import { advance, chartOf, movesOf, pictureOf } from "../../game/picture.js";
import { aboutEnding, aboutMove, headline } from "../../game/text.js";
import { h } from "../../platform/dom.js";
import { rich, t } from "../../platform/i18n.js";
import { update } from "../../platform/redraw.js";
import { pageState } from "../../platform/router.js";
import { ask, send } from "../../platform/socket.js";
import { isConnected, session } from "../../session/state.js";

/** Time to read a result, and to wait before a game that would not open is tried again. */
const RESULT_MS = 5000;

const state = pageState(() => ({
  game: "",
  picture: /** @type {Picture | null} */ (null),
  /** When it was seen to be over, or 0. */
  endedAt: 0,
}));

/** Stay with a game to its end, and then take the one with the best-placed player.
 * @param {Wire.Tournament} tournament */
export function chooseGame({ matches, standings, status }) {
  const { game, endedAt } = state();
  if (game && (endedAt ? Date.now() - endedAt < RESULT_MS : status === "running")) return;
  const live = status === "running" ? matches.filter((match) => match.game && match.game !== game) : [];
  /** @param {Wire.TournamentStanding} standing */
  const matchOf = ({ player }) => live.find(({ players }) => players.some((each) => each?.id === player.id));
  const next = live.length ? (standings.map(matchOf).find(Boolean) ?? live[0]).game : null;
  if (!game && !next) return;
  stopWatching();
  // The last result stays until the next game has come.
  update(state(), { game: next ?? "", endedAt: 0, picture: next ? state().picture : null });
  if (next && isConnected()) watch();
}

async function watch() {
  const mine = state();
  const { game } = mine;
  if ((await ask({ type: "watch", game }))?.type === "error" && mine.game === game) mine.endedAt = Date.now();
}

/** The player's own games are the session's to follow. */
export function stopWatching() {
  const { game } = state();
  if (game && !session.games.has(game)) send({ type: "unwatch", game });
}

/** @param {Wire.Message} message */
export function onGameMessage(message) {
  const mine = state();
  if (message.type === "welcome" && mine.game) watch();
  if (!("game" in message) || message.game !== mine.game) return;
  if (message.type === "snapshot") mine.picture = pictureOf({ ...message, seat: null, fleet: null });
  else if (message.type !== "fired" && message.type !== "ended") return;
  else if (mine.picture?.game === mine.game && !advance(mine.picture, message)) watch();
  if (mine.picture?.game === mine.game && mine.picture.outcome) mine.endedAt ||= Date.now();
}

/** @param {Wire.Tournament} tournament */
export function featuredGame({ standings }) {
  const known = state().picture;
  if (!known) return null;
  // The session words a name for this browser's player, as in Another “Ada”. The room needs the table's.
  const players = known.players.map((player) => {
    const entrant = standings.find((each) => each.player.id === player.id)?.player;
    return entrant ? { ...entrant, name: shownName(entrant) } : player;
  });
  const picture = { ...known, players };
  const { outcome, firings } = picture;
  const move = movesOf(firings).at(-1);
  return h(
    "div.featured",
    { key: picture.game },
    h("h2", null, headline(picture)),
    [0, 1].map((seat) => waters(picture, seat, move ?? [])),
    h(
      "p",
      null,
      outcome ? aboutEnding(picture, outcome) : move ? aboutMove(picture, move) : t("game.waiting"),
    ),
  );
}

/** @param {Picture} picture @param {number} seat @param {Firing[]} move The last one. */
function waters({ rules, firings, players, turn }, seat, move) {
  const { marks, wrecks } = chartOf(rules, firings, seat);
  const last = move.flatMap(({ by, square }) => (by === seat ? [] : square));
  return h(
    "div",
    { class: [turn === 1 - seat && "under-fire"] },
    h(
      "h3",
      null,
      h("bdi", null, players[seat].name),
      h("span", null, rich("waters.afloat", { count: rules.ships.length - wrecks.length })),
    ),
    board({
      id: `waters-${seat}`,
      name: t("waters.of", players[seat]),
      ships: wrecks.map((hull) => shipAt(hull, "wreck")),
      look(square) {
        const mark = marks.get(square);
        return {
          words: [mark && t(`result.${mark}`)],
          classes: [mark, last.includes(square) && "last fresh"],
          disabled: true,
        };
      },
    }),
  );
}
