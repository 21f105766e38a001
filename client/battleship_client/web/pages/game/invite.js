// An open invite, as its host sees it and as everyone else does.

import {
  button,
  heading,
  notifyButton,
  playerName,
  playingAs,
  profileLink,
  selectAll,
  terms,
  waitingFor,
} from "../../components/controls.js";
import { editor } from "../../components/fleet-editor.js";
import { releaseShip } from "../../components/fleet-input.js";
import { qrCode } from "../../components/qr.js";
import { isLocal, ROOT } from "../../platform/address.js";
import { fetchJson } from "../../platform/api.js";
import { announce, h } from "../../platform/dom.js";
import { rich, t } from "../../platform/i18n.js";
import { update } from "../../platform/redraw.js";
import { copyField } from "../../platform/saving.js";
import { becomeSecondGuest } from "../../session/identity.js";
import { escapedJoinCode, joinCode, withJoinCode } from "../../session/join-code.js";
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

async function copyLink() {
  if (!(await copyField("link"))) return notify(t("invite.isSelected"));
  setGameState({ copied: true });
  announce(t("invite.isCopied"));
}

/** An image's address is no place for the join code, so that QR code is drawn here. @param {string} game */
async function loadQr(game) {
  const state = gameState();
  /** @type {{rows: string[]} | Wire.Error | null} */
  const reply = await fetchJson(`g/${game}/qr.json`, { "Join-Code": escapedJoinCode() });
  if (reply && "rows" in reply) update(state, { qr: reply.rows });
}

/** @param {string} text */
const aboutRated = (text) => h("p", null, h("strong", null, t("rated.game")), " ", text);

/** @param {Wire.Invited} invited */
function hosting(invited) {
  const address = `${ROOT}g/${invited.game}`;
  const link = withJoinCode(invited.link ?? address);
  const { qr } = gameState();
  return h(
    "div.harbour",
    { key: "hosting" },
    h(
      "section.panel",
      null,
      heading(rich("invite.send")),
      terms(invited),
      invited.rated && aboutRated(t("rated.host")),
      h(
        "div.joined",
        null,
        h("input", {
          id: "link",
          "aria-label": t("invite.link"),
          readonly: true,
          value: link,
          onfocus: selectAll,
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
      { created: () => joinCode() && loadQr(invited.game) },
      qr
        ? qrCode(qr, t("invite.qr"))
        : h("img", {
            src: `${address}/qr.svg`,
            alt: t("invite.qr"),
            width: 240,
            height: 240,
          }),
      h(
        "figcaption",
        null,
        h("strong.code", null, invited.game),
        rich(isLocal(link) ? "invite.local" : "invite.scan"),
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
      heading(rich("invite.title", { name: profileLink(invited.host, playerName(invited.host)) })),
      terms(invited),
      invited.rated &&
        !invited.host.bot &&
        aboutRated(t(session.registered ? "rated.registered" : "rated.guest")),
      playingAs(),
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
