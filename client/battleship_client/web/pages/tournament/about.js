// The terms, the scoring, the link and the files.

import { card } from "../../components/cards.js";
import { button, selectAll, terms } from "../../components/controls.js";
import { isLocal, ROOT, tournamentPath } from "../../platform/address.js";
import { announce, h } from "../../platform/dom.js";
import { rich, sentences, t } from "../../platform/i18n.js";
import { update } from "../../platform/redraw.js";
import { linkTo, pageState } from "../../platform/router.js";
import { copyField } from "../../platform/saving.js";
import { notify } from "../../session/notices.js";
import { linkOf, qrOf } from "./common.js";
import { isOrganising } from "./organiser.js";
import { lengthOf } from "./text.js";

const state = pageState(() => ({ copied: false }));

async function copyLink() {
  if (!(await copyField("link"))) return notify(t("invite.isSelected"));
  update(state(), { copied: true });
  announce(t("invite.isCopied"));
}

/** @param {Wire.Tournament} tournament */
export const projectorLink = ({ tournament }) =>
  h("a.button.small", linkTo(`${tournamentPath(tournament)}/projector`), t("projector.title"));

/** @param {Wire.Tournament} tournament */
export function shareCard(tournament) {
  const link = linkOf(tournament);
  return card(
    t("share.title"),
    h(
      "div.joined",
      null,
      h("input", {
        id: "link",
        "aria-label": t("share.link"),
        readonly: true,
        value: link,
        onfocus: selectAll,
      }),
      button("plain", copyLink, t(state().copied ? "invite.copied" : "invite.copy")),
    ),
    h(
      "figure.qr",
      null,
      qrOf(tournament),
      h(
        "figcaption",
        null,
        h("strong.code", null, tournament.tournament),
        rich(isLocal(link) ? "invite.local" : "invite.scan"),
      ),
    ),
    !isOrganising(tournament) && projectorLink(tournament),
  );
}

/** @param {Wire.Tournament} tournament */
export function aboutCard(tournament) {
  const { format, minutes, games_per_match: count, no_show_seconds, entrants, rated } = tournament;
  /** @param {"standings" | "games"} name */
  const file = (name) =>
    h(
      "a.button.small",
      { href: `${ROOT}api/tournaments/${tournament.tournament}/${name}.csv`, download: "" },
      t(`csv.${name}`),
    );
  return card(
    t("about.title"),
    h(
      "p",
      null,
      sentences(
        t(`about.${format}`),
        format === "arena" && t("about.length", { length: lengthOf((minutes ?? 0) * 60) }),
        count > 1 ? t(format === "knockout" ? "about.bestOf" : "about.games", { count }) : t("about.oneGame"),
      ),
    ),
    h("p", null, h("strong", null, t("about.scoring")), " ", t(`scoring.${format}`), " ", t("scoring.level")),
    terms(tournament),
    h(
      "p",
      null,
      sentences(
        (format !== "arena" || count > 1) && t("about.noShow", { length: lengthOf(no_show_seconds) }),
        t("about.dropped"),
        entrants !== "anyone" && t(`about.${entrants}`),
        rated && t("about.rated"),
      ),
    ),
    h("div.actions", null, file("standings"), file("games")),
  );
}
