// Getting into a game: seeking, inviting, joining, or playing the computer.

import { placementsOf } from "../game/fleet.js";
import { POOL } from "../platform/address.js";
import { announce } from "../platform/dom.js";
import { go } from "../platform/router.js";
import { ask, NO_LINK, send } from "../platform/socket.js";
import { browser, tab } from "../platform/storage.js";
import { switchGuest } from "./identity.js";
import { notify, sendOrSaySo } from "./notices.js";
import { fleetFor, keepFleet, renewFleet, set, setVisit, state } from "./state.js";

/** @param {Partial<Choices>} choices */
export function choose(choices) {
  set({ choices: { ...state.choices, ...choices } });
  browser.set("choices", state.choices);
  setVisit({ hand: null, hint: "" });
}

/** @param {State["seek"]} seek */
export function setSeek(seek) {
  tab.set("seek", seek);
  set({ seek });
}

/** @param {Wire.Rules} rules */
export function playOnline(rules) {
  if (state.seek || state.starting) return;
  const seek_id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const fleet = placementsOf(fleetFor(rules));
  const { opponent } = state.choices;
  setSeek({
    command: { type: "seek", ruleset: rules.name, fleet, opponent, pool: POOL, seek_id },
    since: Date.now(),
  });
  setVisit({ hand: null, hint: "" });
  sendSeek();
}

/** Also after each welcome: the same `seek_id` takes the seek over, or gives the game that came of it. */
export async function sendSeek() {
  const { seek } = state;
  if (!seek || state.link !== "open") return;
  const reply = await ask(seek.command);
  if (reply?.type !== "error" || seek !== state.seek) return;
  if (reply.code === "unavailable") return void setTimeout(sendSeek, 1000);
  setSeek(null);
  if (reply.code === "already_seeking") set({ dialog: "second guest" });
  else notify(reply.message);
}

/** False if it was too late, and a game is on its way. */
export async function cancelSeek() {
  const reply = state.seek && state.link === "open" ? await ask({ type: "cancel" }) : null;
  if (state.seek) setSeek(null);
  return reply?.type !== "error";
}

/** @param {Wire.Rules} rules @param {Wire.Invite | Wire.Join | Wire.Computer} command */
async function start(rules, command) {
  if (state.starting) return;
  set({ starting: true });
  const fleet = fleetFor(rules);
  if (await cancelSeek()) {
    const reply = await ask({ ...command, fleet: placementsOf(fleet) });
    const refused = reply?.type === "error" && reply.code !== "unavailable";
    // With no answer the fleet may be in a game all the same.
    if (!refused) renewFleet(rules);
    if (reply?.type === "invited") state.hosted.set(reply.game, fleet);
    if (reply?.type === "invited" || reply?.type === "snapshot") go(reply.game);
    else if (reply?.type !== "error") notify(NO_LINK);
    else if (!(state.nameFault && reply.code === "not_sent")) notify(reply.message);
  }
  set({ starting: false });
}

/** @param {Wire.Rules} rules */
export function invite(rules) {
  const { clock, listed } = state.choices;
  return start(rules, { type: "invite", ruleset: rules.name, turn_seconds: clock || null, listed });
}

/** @param {Wire.Rules} rules */
export const playComputer = (rules) =>
  start(rules, { type: "computer", level: state.choices.level, ruleset: rules.name });

/** @param {Wire.Invited} invited */
export const join = ({ rules, game }) => start(rules, { type: "join", game });

/** @param {Wire.Invited} invited */
export const withdraw = ({ game }) => sendOrSaySo({ type: "resign", game });

/** Nobody saw the fleet of a withdrawn invite, so its host gets it back. @param {Wire.Invited} invited */
export function withdrawn({ game, rules }) {
  const fleet = state.hosted.get(game);
  if (fleet && !state.seek) keepFleet(rules.name, fleet);
  if (state.visit.code === game) go(null);
  send({ type: "unwatch", game });
  announce("Your invite is withdrawn.");
}

/** @param {() => void} play */
export function asSecondGuest(play) {
  switchGuest(true);
  play();
}

/** Plain http has no clipboard, but the old command still copies a selection. */
export async function copyLink() {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("link"));
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    input.select();
    if (!document.execCommand("copy")) return notify("The link is selected: copy it from there.");
  }
  setVisit({ copied: true });
  announce("The link is copied.");
}
