// Getting into a game: seeking, inviting, joining, or playing the computer.

import { hullsOf, placementsOf } from "../game/fleet.js";
import { gamePath, POOL } from "../platform/address.js";
import { announce } from "../platform/dom.js";
import { t } from "../platform/i18n.js";
import { update } from "../platform/redraw.js";
import { go } from "../platform/router.js";
import { ask, send } from "../platform/socket.js";
import { saveName, switchGuest } from "./identity.js";
import { aboutError, askFirst, notify } from "./notices.js";
import {
  codeOnScreen,
  fleetFor,
  gameOnScreen,
  isConnected,
  keepFleet,
  remember,
  renewFleet,
  session,
} from "./state.js";

const RETRY_MS = 1000;
/** The server knows a `request_id` for ten minutes. */
const REPEAT_FOR_MS = 9 * 60_000;

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
/** Outlasts the seek, whose game may cross a cancel. */
let seekId = session.seek?.command.seek_id;
let preparing = false;
let asking = false;

/** The player's other tabs hear of a seek's game too. @param {Wire.Snapshot} snapshot */
export const answersSeek = ({ seek_id }) => Boolean(seek_id) && seek_id === seekId;

/** @param {Wire.Rules} rules @param {Choices["opponent"]} opponent */
export async function playOnline(rules, opponent) {
  if (!(await saveName()) || session.seek || session.request || preparing) return;
  seekId = newId();
  const fleet = placementsOf(fleetFor(rules));
  /** @type {Wire.Seek} */
  const command = { type: "seek", ruleset: rules.name, fleet, opponent, pool: POOL, seek_id: seekId };
  remember({ seek: { command, since: Date.now(), rules } });
  sendSeek();
}

/** Also after each welcome: the same `seek_id` takes the seek over, or gives the game that came of it. */
export async function sendSeek() {
  const { seek } = session;
  if (!seek || !isConnected()) return;
  const reply = await ask(seek.command);
  if (reply?.type !== "error" || seek !== session.seek) return;
  if (reply.code === "unavailable") return void setTimeout(sendSeek, RETRY_MS);
  remember({ seek: null });
  const { rules, command } = seek;
  if (reply.code !== "already_seeking" || !rules) return notify(aboutError(reply));
  askFirst(t("seek.already"), t("seek.alreadyWhy"), t("app.cancel"), t("guest.second"), () => {
    switchGuest(true);
    playOnline(rules, command.opponent ?? "human");
  });
}

/** False if it was too late, and a game is on its way. */
export async function cancelSeek() {
  const reply = session.seek && isConnected() ? await ask({ type: "cancel" }) : null;
  if (session.seek) remember({ seek: null });
  return reply?.type !== "error";
}

/** @param {Wire.Rules} rules @param {GameRequest["command"]} command */
export async function startGame(rules, command) {
  if (preparing || session.request) return;
  preparing = true;
  const fleet = placementsOf(fleetFor(rules));
  const ready = (await saveName()) && (await cancelSeek());
  preparing = false;
  if (!ready) return;
  const id = command.type === "join" ? {} : { request_id: newId() };
  remember({ request: { command: { ...command, ...id, fleet }, rules, since: Date.now(), sent: false } });
  sendRequest();
}

/** Also after each welcome: the same `request_id` gives the same invite or game. */
export async function sendRequest() {
  const { request } = session;
  if (!request || asking) return;
  const { sent } = request;
  if (sent && !isConnected()) return;
  if (sent && !isRepeatable(request)) return finish(request, null, true);
  remember({ request: Object.assign(request, { sent: true }) });
  asking = true;
  const reply = await ask(request.command);
  asking = false;
  if (request !== session.request) return;
  const code = reply?.type === "error" && reply.code;
  const unknown = !reply || code === "unavailable" || (sent && code === "rate_limited");
  if (!unknown || !isRepeatable(request)) return finish(request, reply, !code || unknown || sent);
  update(request, { unanswered: true });
  if (reply) setTimeout(sendRequest, RETRY_MS);
}

/** @param {GameRequest} request */
const isRepeatable = ({ command, since }) =>
  command.type !== "join" && session.features.includes("request_id") && Date.now() - since < REPEAT_FOR_MS;

/** @param {GameRequest} request @param {Wire.Message | null} reply
 * @param {boolean} used The fleet is in a game, or may be. */
function finish({ command, rules }, reply, used) {
  remember({ request: null });
  if (used) renewFleet(rules);
  if (reply?.type === "invited") session.hosted.set(reply.game, hullsOf(command.fleet ?? [], rules));
  if (reply?.type !== "invited" && reply?.type !== "snapshot") {
    notify(aboutError(reply?.type === "error" ? reply : null));
  } else if (!gameOnScreen()) {
    // A late answer must not take the player out of another game.
    go(gamePath(reply.game));
  }
}

/** Nobody saw the fleet of a withdrawn invite, so its host gets it back. @param {Wire.Invited} invited */
export function withdrawn({ game, rules }) {
  const fleet = session.hosted.get(game);
  if (fleet && !session.seek) keepFleet(rules.name, fleet);
  if (codeOnScreen() === game) go("/");
  send({ type: "unwatch", game });
  announce(t("invite.withdrawn"));
}
