// What outlasts a page: the player, their games, and what they have asked for.

import { randomFleet } from "../game/fleet.js";
import { codeIn } from "../platform/address.js";
import { update } from "../platform/redraw.js";
import { visit } from "../platform/router.js";
import { browser, tab } from "../platform/storage.js";

/** @type {Session} */
export const session = {
  socket: "opening",
  features: [],
  me: null,
  typedName: null,
  nameFault: "",
  fleets: tab.get("fleets", {}),
  seek: tab.get("seek", null),
  request: tab.get("request", null),
  games: new Map(),
  invites: new Map(),
  hosted: new Map(),
  awaitedRematches: new Set(),
  muted: browser.get("muted", false),
  notice: "",
};

/** Also for after a reload. @param {Partial<Pick<Session, "fleets" | "seek" | "request">>} fields */
export function remember(fields) {
  for (const [key, value] of Object.entries(fields)) tab.set(key, value);
  update(session, fields);
}

export const isConnected = () => session.socket === "open";
export const codeOnScreen = () => codeIn(visit.params.game ?? "");
export const gameOnScreen = () => session.games.get(codeOnScreen());
export const inviteOnScreen = () => session.invites.get(codeOnScreen());

/** @param {Wire.Rules} rules */
export const fleetFor = (rules) => session.fleets[rules.name] ?? renewFleet(rules);

/** @param {string} ruleset @param {Hull[]} fleet */
export function keepFleet(ruleset, fleet) {
  remember({ fleets: { ...session.fleets, [ruleset]: fleet } });
  return fleet;
}

/** A fleet is used once, since that game's ending shows it to everyone. @param {Wire.Rules} rules */
export const renewFleet = (rules) => keepFleet(rules.name, randomFleet(rules));

export const secondsWaited = () =>
  session.seek ? Math.floor((Date.now() - session.seek.since) / 1000) : null;
