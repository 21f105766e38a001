// Home: the ways into a game, beside the fleet.

import {
  button,
  checkbox,
  heading,
  labelledMenu,
  loading,
  menu,
  notifyButton,
  playingAs,
  segments,
  waitingFor,
} from "../../components/controls.js";
import { editor } from "../../components/fleet-editor.js";
import { releaseShip } from "../../components/fleet-input.js";
import { aboutRules, rulesetName } from "../../game/text.js";
import { gamePath, POOL } from "../../platform/address.js";
import { loadRules, ruleSets } from "../../platform/api.js";
import { h } from "../../platform/dom.js";
import { minutes, rich, sentences, t } from "../../platform/i18n.js";
import { preload } from "../../platform/router.js";
import { cancelSeek, playOnline, startGame } from "../../session/lobby.js";
import { pending } from "../../session/requests.js";
import { isConnected, secondsWaited, session } from "../../session/state.js";
import { liveGames, ownGames, tournamentLists, unfinished } from "./lists.js";
import {
  choices,
  choose,
  homeState,
  loadEntered,
  loadListed,
  loadLive,
  loadLobby,
  loadPast,
} from "./state.js";

const PATIENCE_SECONDS = 8;
/** @type {Wire.Level[]} */
const LEVELS = ["easy", "medium", "hard", "expert"];
/** @type {Choices["opponent"][]} */
const OPPONENTS = ["human", "anyone", "bot"];
const CLOCKS = [0, 15, 30, 60, 120];
const RATED_CLOCK = 30;

export function open() {
  loadRules();
  loadLive();
  loadLobby();
  loadListed();
  loadPast();
  loadEntered();
  // A game can begin at any moment, with its clock running.
  preload(gamePath("any"));
}

export const leave = releaseShip;

export function poll() {
  loadRules();
  if (document.hidden) return;
  loadLive();
  loadLobby();
  loadListed();
}

/** @param {Wire.Message} message */
export function onMessage({ type }) {
  if (type !== "welcome") return;
  loadPast();
  loadEntered();
  if (!homeState().live) poll();
}

/** @param {Picture} picture */
export const onProgress = (picture) => picture.outcome && loadPast();

export function view() {
  const rules = ruleSets.find((each) => each.name === choices.ruleset) ?? ruleSets[0];
  // The name may yet be refused, and its field must then still be there.
  const seek = pending("rename") ? undefined : session.seek?.command;
  if (!rules) return loading(t("app.loading"));
  const sought = ruleSets.find((each) => each.name === seek?.ruleset) ?? rules;
  return [
    unfinished(),
    h("div.harbour", null, seek ? seeking(sought) : waysToPlay(rules), editor(sought)),
    h("div.lists", null, liveGames(), ownGames(), tournamentLists()),
  ];
}

/** @param {Wire.Rules} rules */
const waysToPlay = (rules) =>
  h(
    "section.panel",
    { key: "choices" },
    heading(rich("home.title")),
    playingAs(),
    h(
      "fieldset.field",
      { "aria-describedby": "about-rules" },
      h("legend", null, t("home.rules")),
      segments(
        "ruleset",
        ruleSets,
        (each) => rulesetName(each.name),
        rules,
        ({ name }) => choose({ ruleset: name }),
      ),
      h("p.hint", { id: "about-rules" }, aboutRules(rules)),
    ),
    h(
      "div.stack",
      null,
      button("primary.large", () => seekGame(rules), t("home.online")),
      otherWays(rules),
      counts(rules),
    ),
    aboutPool(),
    options(),
  );

/** @param {Wire.Rules} rules */
function seekGame(rules) {
  releaseShip();
  playOnline(rules, choices.opponent);
}

/** The line keeps its place while it is empty. @param {Wire.Rules} rules */
function counts({ name }) {
  const { lobby } = homeState();
  if (!lobby || !isConnected()) return h("p.hint.counts");
  // The counts are a few seconds old, and may not have the reader yet.
  const online = Math.max(1, lobby.online);
  const here = lobby.waiting[name] ?? 0;
  const waiting = Object.values(lobby.waiting).reduce((sum, each) => sum + each, 0);
  const key = POOL ? "counts.pool" : here === waiting ? "counts.all" : "counts.some";
  return h("p.hint.counts", null, t(key, { online, waiting, here, ruleset: rulesetName(name) }));
}

const aboutPool = () => POOL && h("p.hint", null, t("home.pool", { pool: POOL }));

/** @param {Wire.Rules} rules */
function otherWays(rules) {
  const { clock, listed, level } = choices;
  const [ruleset, rated] = [rules.name, choices.rated && session.registered];
  /** @param {Wire.Invite | Wire.Computer} command */
  function start(command) {
    releaseShip();
    startGame(rules, command);
  }
  const invite = () => start({ type: "invite", ruleset, turn_seconds: clock || null, listed, rated });
  const computer = () => start({ type: "computer", ruleset, level });
  return [
    button("large", invite, t(rated ? "home.inviteRated" : "home.invite")),
    h(
      "div.joined",
      null,
      button("large", computer, t("home.computer")),
      menu(
        t("home.level"),
        LEVELS,
        (each) => t(`level.${each}`),
        level,
        (level) => choose({ level }),
      ),
    ),
  ];
}

function options() {
  const { opponent, clock, listed, rated } = choices;
  const aboutClock = (/** @type {number} */ count) =>
    count ? t("home.clock", { count }) : t("home.noClock");
  return h(
    "details.options",
    null,
    h("summary", null, t("home.options")),
    labelledMenu(
      t("home.opponents"),
      OPPONENTS,
      (each) => t(`opponent.${each}`),
      opponent,
      (opponent) => choose({ opponent }),
    ),
    labelledMenu(t("home.clocks"), CLOCKS, aboutClock, clock, (clock) =>
      choose({ clock, rated: rated && clock > 0 }),
    ),
    session.registered &&
      checkbox(t("home.rated"), rated, (rated) => choose({ rated, clock: clock || RATED_CLOCK })),
    checkbox(t("home.listed"), listed, (listed) => choose({ listed })),
  );
}

/** @param {Wire.Rules} rules */
function seeking(rules) {
  const waited = secondsWaited() ?? 0;
  return h(
    "section.panel",
    { key: "seeking" },
    heading(rich("seek.title")),
    h("p", null, sentences(t("rules.name", { ruleset: rulesetName(rules.name) }), aboutRules(rules))),
    aboutPool(),
    waitingFor(rich("seek.waited", { time: h("strong", { role: "timer" }, minutes(waited)) })),
    button("large", cancelSeek, t(session.seek?.cancelled ? "seek.cancelling" : "app.cancel"), {
      disabled: session.seek?.cancelled,
    }),
    counts(rules),
    h(
      "div.stack",
      { "aria-live": "polite" },
      waited >= PATIENCE_SECONDS && [h("p.offer", null, t("seek.quiet")), otherWays(rules)],
    ),
    notifyButton(),
  );
}
