// An open invite, as its host sees it and as everyone else does.

import { button, nameField, playerName, title, waitingFor } from "../../components/controls.js";
import { editor } from "../../components/fleet-editor.js";
import { aboutClock, aboutRules, capital } from "../../game/text.js";
import { linkOf } from "../../platform/address.js";
import { field, h } from "../../platform/dom.js";
import { asSecondGuest, copyLink, join, withdraw } from "../../session/lobby.js";
import { setVisit, state } from "../../session/state.js";

/** @param {Wire.Invited} invited */
export const invitation = (invited) => (invited.host.id === state.me?.id ? hosting(invited) : guest(invited));

/** @param {Wire.Invited} invited */
const terms = ({ rules, turn_seconds }) =>
  h(
    "p",
    null,
    h("strong", null, `${capital(rules.name)} rules. `),
    `${aboutRules(rules)} ${aboutClock(turn_seconds)}.`,
  );

/** @param {Wire.Invited} invited */
function hosting(invited) {
  const link = invited.link ?? linkOf(invited.game);
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
  return h(
    "div.harbour",
    { key: "hosting" },
    h(
      "section.panel",
      null,
      title(["Send this link ", h("em", null, "to a friend.")]),
      terms(invited),
      h(
        "div.joined",
        null,
        h("input", {
          id: "link",
          "aria-label": "Invite link",
          readonly: true,
          value: link,
          onfocus: (/** @type {Event} */ event) => field(event).select(),
        }),
        button("primary", copyLink, state.visit.copied ? "Copied" : "Copy link"),
      ),
      waitingFor("The game starts when they join."),
      state.hosted.has(invited.game)
        ? h("p.hint", null, "To try it by yourself, open the link in a second tab.")
        : h(
            "div.stack",
            null,
            h("p.offer", null, "This is your own invite. To play both sides, keep it open in another tab."),
            button("large", () => asSecondGuest(() => join(invited)), "Play as a second guest"),
          ),
      button("quiet", () => withdraw(invited), "Withdraw invite"),
    ),
    h(
      "figure.qr",
      null,
      h("img", {
        src: `${linkOf(invited.game)}/qr.svg`,
        alt: "QR code of the invite link",
        width: 240,
        height: 240,
      }),
      h(
        "figcaption",
        null,
        h("strong.code", null, invited.game),
        local
          ? [
              "This link works only on this computer. To let a phone scan it, start the server with ",
              h("code", null, "--lan"),
              ".",
            ]
          : "Scan it with a phone, or read the code out.",
      ),
    ),
  );
}

/** @param {Wire.Invited} invited */
function guest(invited) {
  const { watching } = state.visit;
  return h(
    "div.harbour",
    { key: "guest" },
    h(
      "section.panel",
      null,
      title([playerName(invited.host), " ", h("em", null, "invites you to a game.")]),
      terms(invited),
      nameField(),
      h(
        "div.stack",
        null,
        button("primary.large", () => join(invited), "Join"),
        button("large", () => setVisit({ watching: !watching }), "Watch", { "aria-pressed": watching }),
      ),
      h(
        "div",
        { role: "status" },
        watching && waitingFor("You will see the game as soon as somebody joins."),
      ),
    ),
    !watching && editor(invited.rules),
  );
}
