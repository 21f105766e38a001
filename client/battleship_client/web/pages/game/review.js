// The review: each shot against the best one, and both players' accuracy and luck.

import { waitingFor } from "../../components/controls.js";
import { aboutResult, who } from "../../game/text.js";
import { h } from "../../platform/dom.js";
import { state } from "../../session/state.js";
import { stepOf, stepTo } from "./replay.js";

const [WIDTH, HEIGHT, MARGIN] = [250, 80, 36];

/** @param {number | null} share */
const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)}%`);
/** @param {number} hits */
const signed = (hits) => `${hits < -0.05 ? "−" : "+"}${Math.abs(hits).toFixed(1)}`;

/** The review of the shot on screen, and how many shots came before its move. @param {Picture} picture */
export function judged(picture) {
  const { review, reviewing } = state.visit;
  const index = stepOf(picture) - 1;
  const firing = picture.firings[index];
  if (!reviewing || !review || !firing) return null;
  const before = picture.firings.findIndex((each) => each.move === firing.move);
  const turn = review.turns[firing.move];
  return { firing, turn, before, shot: turn.shots[index - before] };
}

/** @param {Picture} picture */
export function shotVerdict(picture) {
  const current = judged(picture);
  if (!current) return null;
  const { firing, shot } = current;
  const shooter = firing.auto ? "The clock" : who(picture, firing.by);
  const chance = percent(shot.probability);
  return h(
    "p.shot-verdict",
    null,
    h("strong", null, `${shooter} fired at ${shot.square}: ${aboutResult(firing)}. `),
    `It had an estimated ${chance} chance. `,
    chance === percent(shot.best_probability)
      ? "That was the best on offer."
      : `The best shot was ${shot.best} ★, at ${percent(shot.best_probability)}.`,
  );
}

/** @param {Picture} picture */
export function review(picture) {
  const { review } = state.visit;
  if (!review) return h("section.review", null, waitingFor("Working out the odds."));
  const shots = review.turns.flatMap(({ by, shots }) => shots.map((shot) => ({ ...shot, by })));
  const reach = Math.ceil(Math.max(1, ...shots.map((shot) => Math.abs(shot.luck))));
  const seats = picture.seat === 1 ? [1, 0] : [0, 1];
  const x = (/** @type {number} */ step) => MARGIN + (step / shots.length) * (WIDTH - MARGIN - 4);

  /** @param {"accuracy" | "luck"} measure @param {string} caption @param {number[]} ticks Low to high.
   * @param {(value: number) => string} label */
  function chart(measure, caption, ticks, label) {
    const y = (/** @type {number} */ value) =>
      HEIGHT - 8 - ((value - ticks[0]) / (ticks[2] - ticks[0])) * (HEIGHT - 16);
    const line = (/** @type {number} */ seat) =>
      shots.flatMap(({ by, [measure]: value }, index) =>
        by === seat && value !== null ? `${x(index + 1)},${y(value)}` : [],
      );
    /** @param {MouseEvent} event */
    function onclick({ currentTarget, clientX }) {
      const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
      stepTo(picture, Math.round((((clientX - left) / width) * WIDTH - MARGIN) / (x(1) - x(0))));
    }
    return h(
      "figure",
      null,
      h("figcaption", null, caption),
      h(
        "svg.chart",
        {
          viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
          role: "img",
          "aria-label": `Estimated ${measure}, shot by shot`,
          onclick,
        },
        ticks.map((tick) => [
          h("path.tick", { d: `M${MARGIN} ${y(tick)}H${WIDTH}` }),
          h("text", { x: MARGIN - 5, y: y(tick) + 3 }, label(tick)),
        ]),
        h("path.now", { d: `M${x(stepOf(picture))} 2V${HEIGHT - 2}` }),
        seats.map((seat, order) => h(`polyline.line-${order}`, { points: line(seat).join(" ") })),
      ),
    );
  }

  const rows = seats.map((seat, order) => {
    const { hits, shots, accuracy, luck } = review.players[seat];
    return h(
      "tr",
      null,
      h("th", { scope: "row" }, h(`span.key.line-${order}`), h("bdi", null, who(picture, seat))),
      [`${hits}/${shots}`, percent(accuracy), signed(luck)].map((text) => h("td", null, text)),
    );
  });
  const heads = ["Player", "Hits", "Accuracy", "Luck"].map((text) => h("th", { scope: "col" }, text));
  return h(
    "section.review",
    { "aria-label": "Review" },
    h("table", null, h("thead", null, h("tr", null, heads)), h("tbody", null, rows)),
    chart("accuracy", "Accuracy", [0, 0.5, 1], percent),
    chart("luck", "Luck, in hits", [-reach, 0, reach], (hits) => (hits ? signed(hits).slice(0, -2) : "0")),
    h(
      "p.hint",
      null,
      "All of these are estimates. The board shows each square’s chance of a hit, in percent. ",
      "Accuracy compares each shot with the best; luck is hits above those expected.",
    ),
  );
}
