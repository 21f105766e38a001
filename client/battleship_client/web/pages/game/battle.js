// A game, running or finished, for a player or a spectator.

import { button, icon, title } from "../../components/controls.js";
import { editor } from "../../components/fleet-editor.js";
import { verdictOn } from "../../game/fairness.js";
import { isMineToFinish, isMyTurn, movesOf, opponentOf } from "../../game/picture.js";
import { aboutClock, aboutEnding, aboutMove, aboutRules, capital, headline } from "../../game/text.js";
import { h } from "../../platform/dom.js";
import { linkTo } from "../../platform/router.js";
import { sendOrSaySo } from "../../session/notices.js";
import { secondsLeft, set, setVisit, state } from "../../session/state.js";
import { rematch, toggleKeepWatching } from "./actions.js";
import { moveList, stepper } from "./moves.js";
import { toggleReview } from "./replay.js";
import { review, shotVerdict } from "./review.js";
import { waters } from "./waters.js";

/** @type {Wire.Phrase[]} */
const PHRASES = ["Hello", "Good luck", "Nice shot", "Oops", "Thanks", "Good game"];
const HURRY_SECONDS = 10;

/** @param {Picture} picture */
export function battle(picture) {
  const { seat, outcome } = picture;
  const { reviewing } = state.visit;
  if (state.visit.arranging) return arranging(picture);
  const first = seat === null ? 0 : 1 - seat;
  return h(
    "div.battle",
    { key: picture.game, class: [isMineToFinish(picture) && "playing", outcome && "over"] },
    status(picture),
    h("div.table", null, waters(picture, first), waters(picture, 1 - first)),
    outcome && h("div.replay", null, stepper(picture), shotVerdict(picture)),

    h(
      "div.side",
      null,
      reviewing && review(picture),
      moveList(picture),
      seat !== null && !reviewing && phrases(picture),
      facts(picture),
    ),
  );
}

/** @param {Picture} picture */
function status(picture) {
  const { outcome } = picture;
  const left = secondsLeft(picture);
  return h(
    "div.status",
    {
      class: [
        isMyTurn(picture) && "mine",
        picture.seat !== null && outcome?.winner === picture.seat && "won",
      ],
    },
    h(
      "div.words",
      null,
      title(headline(picture)),
      h(
        "p",
        null,
        outcome
          ? [
              aboutEnding(picture, outcome),
              " ",
              h(
                "strong",
                null,
                verdictOn(picture, outcome).fair ? aboutRematch(picture) : "Fair play check failed.",
              ),
            ]
          : latest(picture),
      ),
    ),
    left !== null &&
      h(
        "div.clock",
        {
          role: "timer",
          "aria-label": `${left} seconds left`,
          class: [left <= Math.min(HURRY_SECONDS, (picture.turn_seconds ?? 0) / 2) && "low"],
          "--left": left / (picture.turn_seconds ?? left),
        },
        left,
      ),
    outcome && h("div.actions", null, afterwards(picture)),
  );
}

/** @param {Picture} picture */
function latest(picture) {
  const [move, before] = movesOf(picture.firings).reverse();
  // A sinking deserves longer than it takes the other side to answer.
  const sinking = before?.length === 1 && before[0].ship ? `${aboutMove(picture, before)} ` : "";
  if (move) return sinking + aboutMove(picture, move);
  if (picture.turn_seconds && !picture.deadline) return "The clock starts when both players are here.";
  if (!isMyTurn(picture)) return "Waiting for the first shot.";
  return picture.rules.salvo
    ? "Pick your squares in enemy waters, then fire."
    : "Fire at a square in enemy waters.";
}

/** @param {Picture} picture */
function aboutRematch(picture) {
  const { seat, rematch_asked, online, next_game } = picture;
  if (seat === null) return state.keepWatching && "Waiting for a rematch, or another game.";
  if (next_game) return null;
  const { name } = opponentOf(picture);
  if (!rematch_asked.includes(true)) return null;
  if (!online[1 - seat]) return `${name} has left.`;
  return rematch_asked[seat] ? `Waiting for ${name}.` : `${name} wants a rematch.`;
}

/** @param {Picture} picture */
function afterwards(picture) {
  const { seat, rematch_asked, next_game } = picture;
  const asked = seat !== null && rematch_asked[seat];
  const label = asked ? "Rematch offered" : rematch_asked.includes(true) ? "Accept rematch" : "Rematch";
  return [
    next_game
      ? h("a.button.primary", linkTo(next_game), "Next game")
      : seat !== null && button("primary", () => rematch(picture), label, { disabled: asked }),
    seat === null && keepWatching(),
    picture.firings.length > 0 &&
      button("plain", () => toggleReview(picture), "Review", { "aria-pressed": state.visit.reviewing }),
    h("a.button", linkTo(null), "New game"),
  ];
}

const keepWatching = () =>
  button("plain", toggleKeepWatching, [icon("eye"), "Keep watching"], { "aria-pressed": state.keepWatching });

/** @param {Picture} picture */
const phrases = (picture) =>
  !opponentOf(picture).bot &&
  h(
    "div.phrases",
    { role: "group", "aria-label": "Say" },
    PHRASES.map((phrase) =>
      button("small", () => sendOrSaySo({ type: "say", game: picture.game, phrase }), phrase),
    ),
  );

/** @param {Picture} picture */
function facts(picture) {
  const { rules, outcome, seat, watchers } = picture;
  const verdict = outcome && verdictOn(picture, outcome);
  const canRematch = seat !== null && !picture.rematch_asked[seat];
  return h(
    "div.facts",
    null,
    verdict
      ? h(
          "p.verdict",
          { class: [!verdict.fair && "fault"] },
          icon(verdict.fair ? "fair" : "unfair"),
          h(
            "span",
            null,
            h("strong", null, verdict.fair ? "Fair play checked. " : "Fair play check failed. "),
            verdict.text,
          ),
        )
      : h(
          "p",
          null,
          h("strong", null, `${capital(rules.name)} rules. `),
          `${aboutRules(rules)} ${aboutClock(picture.turn_seconds)}.`,
        ),
    h(
      "div.tools",
      { key: Boolean(outcome) },
      outcome
        ? [
            canRematch && button("small", () => setVisit({ arranging: true }), "Place ships for a rematch"),
            h(
              "a",
              { href: `api/games/${picture.game}/record`, download: `${picture.game}.json` },
              "Save the record",
            ),
          ]
        : seat === null
          ? keepWatching()
          : button("small", () => set({ dialog: "resign" }), [icon("flag"), "Resign"]),
      watchers > 0 && h("span.watchers", null, icon("eye"), `${watchers} watching`),
    ),
  );
}

/** @param {Picture} picture */
const arranging = (picture) =>
  h(
    "div.harbour",
    null,
    h(
      "section.panel",
      null,
      title(["A new fleet ", h("em", null, "for the rematch.")]),
      h("p", null, "Your last one has been seen. ", h("strong", null, aboutRematch(picture))),
      h(
        "div.stack",
        null,
        button("primary.large", () => rematch(picture), "Rematch"),
        button("large", () => setVisit({ arranging: false }), "Back"),
      ),
    ),
    editor(picture.rules),
  );
