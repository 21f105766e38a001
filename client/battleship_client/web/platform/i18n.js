// Fills in the catalogue's sentences.

import en from "../locales/en.js";
import { h } from "./dom.js";

export const LOCALE = "en";
/** @type {Catalogue} */
const catalogue = en;
const plurals = new Intl.PluralRules(LOCALE);
const lists = new Intl.ListFormat(LOCALE, { type: "unit", style: "short" });

/** @param {string} text @param {Record<string, Child>} params */
const fill = (text, params) => text.split(/\{(\w+)\}/).map((part, n) => (n % 2 ? params[part] : part));

/** `rich` takes markup, and elements as parameters. A parameter is never read as markup.
 * @template {Record<string, string | Plural>} Entries @param {Entries} entries
 * @returns {{t: Translate<Entries, string | number, string>, rich: Translate<Entries, Child, Child>}} */
export function translator(entries) {
  /** @param {keyof Entries} key @param {Record<string, Child>} params */
  function template(key, { count }) {
    const entry = /** @type {string | Plural} */ (entries[key]);
    return typeof entry === "string" ? entry : (entry[plurals.select(Number(count))] ?? entry.other);
  }
  return {
    t: (/** @type {keyof Entries} */ key, /** @type {Record<string, Child>} */ params = {}) =>
      fill(template(key, params), params).join(""),
    rich: (/** @type {keyof Entries} */ key, /** @type {Record<string, Child>} */ params = {}) =>
      template(key, params)
        .split(/(<\w+>.*?)<\/\w+>/)
        .map((part) => {
          const [, tag, inner] = part.match(/^<(\w+)>(.*)/) ?? [];
          return tag ? h(tag, null, fill(inner, params)) : fill(part, params);
        }),
  };
}

export const { t, rich } = translator(/** @type {English} */ (catalogue));

/** Wording that is fetched later, for `nameOf` to find. @param {Record<string, string | Plural>} entries */
export const addWording = (entries) => Object.assign(catalogue, entries);

/** The wording for a value from the server, which may be newer than the catalogue, or for a request.
 * @param {"ship" | "ruleset" | "level" | "reason" | "phrase" | "error" | "pending" | "refused"} kind
 * @param {string} value */
export const nameOf = (kind, value, fallback = value) =>
  String(catalogue[/** @type {Key} */ (`${kind}.${value}`)] ?? fallback);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toLocaleUpperCase(LOCALE) + text.slice(1);

/** @param {string[]} items */
export const listOf = (items) => lists.format(items);

/** @param {(string | false)[]} all Whole sentences. */
export const sentences = (...all) => all.filter(Boolean).join(" ");

/** @param {Intl.NumberFormatOptions} options */
export const numberFormat = (options) => new Intl.NumberFormat(LOCALE, options).format;

export const percent = numberFormat({ style: "percent" });

/** @param {number} seconds */
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** @param {number} milliseconds */
export function ago(milliseconds) {
  const count = Math.floor(milliseconds / 60_000);
  if (count < 1) return t("ago.now");
  if (count < 60) return t("ago.minutes", { count });
  return t(count < 1440 ? "ago.hours" : "ago.days", {
    count: Math.floor(count / (count < 1440 ? 60 : 1440)),
  });
}
