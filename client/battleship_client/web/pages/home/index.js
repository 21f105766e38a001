// Home: the ways into a game, beside the fleet.

import { button, menu, nameField, title, waitingFor } from "../../components/controls.js";
import { editor } from "../../components/fleet-editor.js";
import { aboutClock, aboutRules, capital, minutes } from "../../game/text.js";
import { POOL } from "../../platform/address.js";
import { field, h } from "../../platform/dom.js";
import { cancelSeek, choose, invite, playComputer, playOnline } from "../../session/lobby.js";
import { chosenRules, secondsWaited, state } from "../../session/state.js";
import { liveGames, ownGames } from "./lists.js";

const PATIENCE_SECONDS = 8;
/** @type {Record<Wire.Level, string>} */
const LEVELS = { easy: "Easy", medium: "Medium", hard: "Hard", expert: "Expert" };
/** @type {[Choices["opponent"], string][]} */
const OPPONENTS = [
  ["human", "People"],
  ["anyone", "People or bots"],
  ["bot", "Bots"],
];
const CLOCKS = [0, 15, 30, 60, 120];

export function home() {
  const rules = chosenRules();
  const seek = state.seek?.command;
  if (!rules) return null;
  const sought = state.ruleSets.find((each) => each.name === seek?.ruleset) ?? rules;
  return [
    h("div.harbour", null, seek ? seeking(sought) : choices(rules), editor(sought, seek?.fleet)),
    h("div.lists", null, liveGames(), ownGames()),
  ];
}

/** @param {Wire.Rules} rules */
const choices = (rules) =>
  h(
    "section.panel",
    { key: "choices" },
    title(["Find their fleet ", h("em", null, "before they find yours.")]),
    nameField(),
    h(
      "fieldset.field",
      { "aria-describedby": "about-rules" },
      h("legend", null, "Rules"),
      h(
        "div.segments",
        null,
        state.ruleSets.map((each) => segment(each.name, each === rules)),
      ),
      h("p.hint", { id: "about-rules" }, aboutRules(rules)),
    ),
    h(
      "div.stack",
      null,
      button("primary.large", () => playOnline(rules), "Play online"),
      otherWays(rules),
    ),
    aboutPool(),
    options(),
  );

const aboutPool = () => POOL && h("p.hint", null, `Online opponents come from the pool “${POOL}”.`);

/** @param {string} ruleset @param {boolean} checked */
const segment = (ruleset, checked) =>
  h(
    "label",
    null,
    h("input", { type: "radio", name: "ruleset", checked, onchange: () => choose({ ruleset }) }),
    h("span", null, capital(ruleset)),
  );

/** @param {Wire.Rules} rules */
function otherWays(rules) {
  const levels = /** @type {[Wire.Level, string][]} */ (Object.entries(LEVELS));
  return [
    button("large", () => invite(rules), "Invite a friend"),
    h(
      "div.joined",
      null,
      button("large", () => playComputer(rules), "Play the computer"),
      menu("Computer’s level", levels, state.choices.level, (level) => choose({ level })),
    ),
  ];
}

function options() {
  const { opponent, clock, listed } = state.choices;
  /** @type {[number, string][]} */
  const clocks = CLOCKS.map((seconds) => [seconds, aboutClock(seconds)]);
  /** @type {<T>(...rest: Parameters<typeof menu<T>>) => View} */
  const row = (...rest) => h("label", null, rest[0], menu(...rest));
  return h(
    "details.options",
    null,
    h("summary", null, "More options"),
    row("Online opponents", OPPONENTS, opponent, (opponent) => choose({ opponent })),
    row("Clock for invites", clocks, clock, (clock) => choose({ clock })),
    h(
      "label",
      null,
      "List my invites under Live games",
      h("input", {
        type: "checkbox",
        checked: listed,
        onchange: (/** @type {Event} */ event) => choose({ listed: field(event).checked }),
      }),
    ),
  );
}

/** @param {Wire.Rules} rules */
function seeking(rules) {
  const waited = secondsWaited() ?? 0;
  return h(
    "section.panel",
    { key: "seeking" },
    title(["Looking for ", h("em", null, "an opponent")]),
    h("p", null, `${capital(rules.name)} rules. ${aboutRules(rules)}`),
    aboutPool(),
    waitingFor("Waiting for ", h("strong", { role: "timer" }, minutes(waited))),
    button("large", cancelSeek, "Cancel"),
    h(
      "div.stack",
      { "aria-live": "polite" },
      waited >= PATIENCE_SECONDS && [
        h("p.offer", null, "Quiet waters. You can keep waiting, or bring your own opponent."),
        otherWays(rules),
      ],
    ),
  );
}
