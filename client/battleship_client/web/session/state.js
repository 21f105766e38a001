// All that the page shows. Events change it and call `changed`; views only read it.

import { randomFleet } from "../game/fleet.js";
import { codeOnScreen } from "../platform/address.js";
import { serverTime } from "../platform/socket.js";
import { browser, tab } from "../platform/storage.js";

/** @returns {Visit} */
export const newVisit = () => ({
  code: codeOnScreen(),
  since: Date.now(),
  missing: "",
  cursors: {},
  hand: null,
  hint: "",
  watching: false,
  arranging: false,
  copied: false,
  picks: [],
  aimed: null,
  fresh: -1,
  said: [null, null],
  endedAt: 0,
  step: null,
  reviewing: false,
  review: null,
});

/** @type {State} */
export const state = {
  link: "opening",
  me: null,
  typedName: null,
  nameFault: "",
  ruleSets: [],
  choices: {
    ruleset: "classic",
    level: "medium",
    opponent: "human",
    clock: 0,
    listed: false,
    ...browser.get("choices", {}),
  },
  fleets: tab.get("fleets", {}),
  seek: tab.get("seek", null),
  starting: false,
  games: new Map(),
  invites: new Map(),
  hosted: new Map(),
  live: null,
  past: null,
  rows: { live: 5, past: 5 },
  visit: newVisit(),
  keepWatching: false,
  muted: browser.get("muted", false),
  dialog: null,
  notice: "",
};

export const changes = new EventTarget();
let due = false;

/** Draws once the present event is handled. Not on an animation frame: a hidden tab's title matters most. */
export function changed() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    changes.dispatchEvent(new Event("change"));
  });
}

/** @param {Partial<State>} fields */
export function set(fields) {
  Object.assign(state, fields);
  changed();
}

/** @param {Partial<Visit>} fields */
export function setVisit(fields) {
  Object.assign(state.visit, fields);
  changed();
}

export const gameOnScreen = () => state.games.get(state.visit.code ?? "");
export const inviteOnScreen = () => state.invites.get(state.visit.code ?? "");

/** @returns {Wire.Rules | undefined} */
export const chosenRules = () =>
  state.ruleSets.find((rules) => rules.name === state.choices.ruleset) ?? state.ruleSets[0];

/** @param {Wire.Rules} rules */
export function fleetFor(rules) {
  return state.fleets[rules.name] ?? keepFleet(rules.name, randomFleet(rules));
}

/** @param {string} ruleset @param {Hull[]} fleet */
export function keepFleet(ruleset, fleet) {
  state.fleets[ruleset] = fleet;
  tab.set("fleets", state.fleets);
  return fleet;
}

/** A fleet is used once, since that game's ending shows it to everyone. @param {Wire.Rules} rules */
export const renewFleet = (rules) => keepFleet(rules.name, randomFleet(rules));

/** @param {Picture | undefined} picture */
export const secondsLeft = (picture) =>
  picture?.deadline
    ? Math.min(
        picture.turn_seconds ?? Infinity,
        Math.max(0, Math.ceil((picture.deadline - serverTime()) / 1000)),
      )
    : null;

export const secondsWaited = () => (state.seek ? Math.floor((Date.now() - state.seek.since) / 1000) : null);
