// What the account, profile, leaderboard and tournament pages are made of. Their styles are in styles/cards.css.

import { h } from "../platform/dom.js";
import { t } from "../platform/i18n.js";
import { button, heading, waitingFor } from "./controls.js";

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section.card", { key: title }, h("h2", null, title), children);

/** @param {Child} title @param {Child} subtitle @param {Child} [aside] */
export const pageHeader = (title, subtitle, aside) =>
  h("header.page-header", null, h("div", null, heading(title), subtitle && h("p", null, subtitle)), aside);

/** In place of what has not been loaded. @param {Phrasing} fault @param {() => unknown} retry */
export const notLoaded = (fault, retry) =>
  fault
    ? h("div.actions", null, h("p.fault", { role: "alert" }, fault()), button("small", retry, t("app.retry")))
    : waitingFor(t("app.loading"));
