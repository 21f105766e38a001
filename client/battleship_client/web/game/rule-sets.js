import { fetchJson } from "../platform/api.js";
import { update } from "../platform/redraw.js";

/** The server's, once they are loaded. @type {Wire.Rules[]} */
export const ruleSets = [];

export async function loadRules() {
  /** @type {Wire.RuleSets | Wire.Error | null} */
  const reply = ruleSets.length ? null : await fetchJson("api/rules");
  if (reply && "rules" in reply) update(ruleSets, reply.rules);
}
