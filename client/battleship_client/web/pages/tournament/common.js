// What the tournament's page and its projector view share: finding it, and its link.

import { loading, notFound } from "../../components/controls.js";
import { qrCode } from "../../components/qr.js";
import { ROOT, tournamentPath, urlOf } from "../../platform/address.js";
import { fetchJson } from "../../platform/api.js";
import { h } from "../../platform/dom.js";
import { t } from "../../platform/i18n.js";
import { changed, update } from "../../platform/redraw.js";
import { pageState, visit } from "../../platform/router.js";
import { serverTime } from "../../platform/socket.js";
import { escapedJoinCode, joinCode, withJoinCode } from "../../session/join-code.js";
import { aboutError } from "../../session/notices.js";
import { isSoon } from "../../session/reminders.js";
import { known, refusals, tournamentOnScreen } from "../../session/tournaments.js";

const state = pageState(() => ({ qr: /** @type {string[] | null} */ (null), second: 0 }));

export const shown = () => known.get(tournamentOnScreen());

/** In place of a tournament that has not come. */
export function absent() {
  if (!tournamentOnScreen()) return notFound(t("error.no_such_tournament"));
  const refusal = refusals.get(tournamentOnScreen());
  return refusal ? notFound(aboutError(refusal)) : loading(t("page.finding"));
}

/** Drop what a chat has added to the code. @param {string} [rest] What follows it. */
export function tidyAddress(rest = "") {
  if (!tournamentOnScreen()) return;
  visit.path = tournamentPath(tournamentOnScreen()) + rest;
  history.replaceState(null, "", urlOf(visit.path));
}

/** Draw each second while a countdown is on screen. */
export function tickClocks() {
  const tournament = shown();
  if (!tournament || tournament.status === "finished") return;
  const { status, starts, ends, matches } = tournament;
  const times = [status === "open" ? starts : ends, ...matches.map((match) => match.ready_by)];
  const second = Math.floor(serverTime() / 1000);
  if (second !== state().second && times.some((time) => time && isSoon(time))) changed();
  state().second = second;
}

/** @param {Wire.Tournament} tournament */
export const linkOf = ({ link, tournament }) => withJoinCode(link ?? `${ROOT}t/${tournament}`);

/** An image's address is no place for the join code, so that QR code is drawn here. @param {string} code */
async function loadQr(code) {
  const mine = state();
  /** @type {{rows: string[]} | Wire.Error | null} */
  const reply = await fetchJson(`t/${code}/qr.json`, { "Join-Code": escapedJoinCode() });
  if (reply && "rows" in reply) update(mine, { qr: reply.rows });
}

/** @param {Wire.Tournament} tournament */
export function qrOf({ tournament: code }) {
  const { qr } = state();
  if (qr) return qrCode(qr, t("share.qr"));
  const created = () => joinCode() && loadQr(code);
  return h("img", { src: `${ROOT}t/${code}/qr.svg`, alt: t("share.qr"), width: 240, height: 240, created });
}
