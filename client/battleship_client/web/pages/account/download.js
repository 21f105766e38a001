// Saving all of a player's games as one file.

import { button } from "../../components/controls.js";
import { sentences, t } from "../../platform/i18n.js";
import { update } from "../../platform/redraw.js";
import { saveFile } from "../../platform/saving.js";
import { ask } from "../../platform/socket.js";
import { aboutError, notify } from "../../session/notices.js";
import { codeOf } from "../../session/requests.js";
import { session } from "../../session/state.js";

const PAUSE_MS = 1000;
/** How many have come, while a download runs. It goes on if the player leaves the page. */
const progress = { count: /** @type {number | null} */ (null) };

/** @returns {Promise<string>} What to tell the player. */
async function saveGames() {
  const owner = session.me?.id;
  /** @type {string[]} */
  const lines = [];
  /** @type {string | null} */
  let cursor = null;
  for (;;) {
    update(progress, { count: lines.length });
    /** @type {Wire.Message | null} */
    const reply = owner === session.me?.id ? await ask({ type: "export", cursor }) : null;
    if (reply && codeOf(reply) === "rate_limited") await new Promise((done) => setTimeout(done, PAUSE_MS));
    else if (reply?.type !== "exported") {
      return sentences(t("refused.export"), aboutError(reply?.type === "error" ? reply : null));
    } else {
      lines.push(...reply.records.map((record) => `${JSON.stringify(record)}\n`));
      cursor = reply.next;
      if (!cursor) break;
    }
  }
  if (!lines.length) return t("data.none");
  saveFile("battleship-games.jsonl", lines.join(""), "application/jsonl");
  return t("data.saved", { count: lines.length });
}

async function download() {
  notify(await saveGames());
  update(progress, { count: null });
}

export function downloadButton(kind = "plain") {
  const { count } = progress;
  const label = count === null ? t("data.download") : t("data.fetching", { number: count });
  return button(kind, download, label, { disabled: count !== null });
}
