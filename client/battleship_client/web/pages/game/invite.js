// An open invite, as its host sees it and as everyone else does.

import {
  button,
  heading,
  nameField,
  notifyButton,
  playerName,
  terms,
  waitingFor,
} from "../../components/controls.js";
import { editor } from "../../components/fleet-editor.js";
import { releaseShip } from "../../components/fleet-input.js";
import { ROOT } from "../../platform/address.js";
import { announce, field, h } from "../../platform/dom.js";
import { rich, t } from "../../platform/i18n.js";
import { becomeSecondGuest } from "../../session/identity.js";
import { startGame, withdrawInvite } from "../../session/lobby.js";
import { notify } from "../../session/notices.js";
import { session } from "../../session/state.js";
import { gameState, setGameState } from "./state.js";

/** @param {Wire.Invited} invited */
export const invitation = (invited) =>
  invited.host.id === session.me?.id ? hosting(invited) : guest(invited);

/** @param {Wire.Invited} invited */
function join({ rules, game }) {
  releaseShip();
  startGame(rules, { type: "join", game });
}

/** Plain http has no clipboard, but the old command still copies a selection. */
async function copyLink() {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("link"));
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    input.select();
    if (!document.execCommand("copy")) return notify(t("invite.isSelected"));
  }
  setGameState({ copied: true });
  announce(t("invite.isCopied"));
}

/** @param {Wire.Invited} invited */
function hosting(invited) {
  const address = `${ROOT}g/${invited.game}`;
  const link = invited.link ?? address;
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
  return h(
    "div.harbour",
    { key: "hosting" },
    h(
      "section.panel",
      null,
      heading(rich("invite.send")),
      terms(invited),
      h(
        "div.joined",
        null,
        h("input", {
          id: "link",
          "aria-label": t("invite.link"),
          readonly: true,
          value: link,
          onfocus: (/** @type {Event} */ event) => field(event).select(),
        }),
        button("primary", copyLink, gameState().copied ? t("invite.copied") : t("invite.copy")),
      ),
      waitingFor(t("invite.waiting")),
      session.lent[`invite ${invited.game}`]
        ? h("p.hint", null, t("invite.try"))
        : h(
            "div.stack",
            null,
            h("p.offer", null, t("invite.own")),
            button("large", () => becomeSecondGuest(invited.host.name), t("guest.second")),
          ),
      button("quiet", () => withdrawInvite(invited.game), t("invite.withdraw")),
      notifyButton(),
    ),
    h(
      "figure.qr",
      null,
      h("img", {
        src: `${address}/qr.svg`,
        alt: t("invite.qr"),
        width: 240,
        height: 240,
      }),
      h(
        "figcaption",
        null,
        h("strong.code", null, invited.game),
        rich(local ? "invite.local" : "invite.scan"),
      ),
    ),
  );
}

/** @param {Wire.Invited} invited */
function guest(invited) {
  const { watching } = gameState();
  return h(
    "div.harbour",
    { key: "guest" },
    h(
      "section.panel",
      null,
      heading(rich("invite.title", { name: playerName(invited.host) })),
      terms(invited),
      nameField(),
      h(
        "div.stack",
        null,
        button("primary.large", () => join(invited), t("invite.join")),
        button("large", () => setGameState({ watching: !watching }), t("invite.watch"), {
          "aria-pressed": watching,
        }),
      ),
      h("div", { role: "status" }, watching && waitingFor(t("invite.watching"))),
    ),
    !watching && editor(invited.rules),
  );
}
