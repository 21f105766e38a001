import { h } from "../platform/dom.js";

/** @param {string[]} rows Of `0` and `1`. @param {string} label */
export function qrCode(rows, label) {
  const side = rows.length + 6;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index + 3} ${y + 3.5}h${run[0].length}`),
  );
  return h(
    "svg",
    { viewBox: `0 0 ${side} ${side}`, width: 240, height: 240, role: "img", "aria-label": label },
    h("path", { d: runs.join(""), stroke: "#14293d", "shape-rendering": "crispEdges" }),
  );
}
