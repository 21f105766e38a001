// A profile's pictures: a line for a history, bars for Aim, and the board of hiding places.

import { board } from "../../components/board.js";
import { SQUARES } from "../../game/squares.js";
import { h } from "../../platform/dom.js";
import { percent, t } from "../../platform/i18n.js";

/** It stretches to its box, so lengths are in percent and no text is in it.
 * @param {number[]} values @param {number} step The scale ends on multiples of this.
 * @param {(value: number) => string} format @param {string} label */
export function lineChart(values, step, format, label) {
  const high = Math.max(1, Math.ceil(Math.max(...values) / step)) * step;
  const low = Math.min(Math.floor(Math.min(...values) / step) * step, high - step);
  const points = values.map((value, n) => [
    (100 * n) / (values.length - 1),
    (100 * (high - value)) / (high - low),
  ]);
  const line = `M${points.join("L")}`;
  return h(
    "div.history",
    { role: "img", "aria-label": label },
    h("div", null, h("span", null, format(high)), h("span", null, format(low))),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      h("path.under", { d: `${line}V100H0z` }),
      h("path.line", { d: line }),
      h("path.latest", { d: `M${points.at(-1)}h0.01` }),
    ),
  );
}

/** Best first. @param {{name: Child, aim: number, own?: boolean}[]} entries */
export const aimBars = (entries) =>
  h(
    "ol.bars",
    null,
    [...entries]
      .sort((one, other) => other.aim - one.aim)
      .map(({ name, aim, own }) =>
        h(
          "li",
          { class: [own && "own-aim"], "--share": aim },
          h("span", null, name),
          h("span.bar"),
          h("span", null, percent(aim)),
        ),
      ),
  );

/** @param {Wire.Hiding} hiding */
export function hidingBoard({ games, squares }) {
  const most = Math.max(1, ...squares);
  return board({
    id: "hiding",
    name: t("hiding.title"),
    ships: null,
    look(square) {
      const count = squares[SQUARES.indexOf(square)];
      return {
        words: [percent(count / games)],
        classes: [count > 0 && "heat"],
        text: count && games > 1 ? String(Math.round((100 * count) / games)) : undefined,
        heat: 0.85 * (count / most) ** 1.5,
        disabled: true,
      };
    },
  });
}
