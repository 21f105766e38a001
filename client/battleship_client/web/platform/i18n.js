// Fills in the catalogue's sentences.

import en from "../locales/en.js";
import { h } from "./dom.js";

const LOCALE = "en";
/** @type {Catalogue} */
const catalogue = en;
const plurals = new Intl.PluralRules(LOCALE);
const lists = new Intl.ListFormat(LOCALE, { type: "unit", style: "short" });

/** @param {Key} key @param {Record<string, Child>} params */
function template(key, { count }) {
  const entry = catalogue[key];
  return typeof entry === "string" ? entry : (entry[plurals.select(Number(count))] ?? entry.other);
}

/** @param {string} text @param {Record<string, Child>} params */
const fill = (text, params) => text.split(/\{(\w+)\}/).map((part, n) => (n % 2 ? params[part] : part));

/** @type {Translate<string | number, string>} */
export const t = (/** @type {Key} */ key, /** @type {Record<string, Child>} */ params = {}) =>
  fill(template(key, params), params).join("");

/** With markup, and elements as parameters. A parameter is never read as markup.
 * @type {Translate<Child, Child>} */
export const rich = (/** @type {Key} */ key, /** @type {Record<string, Child>} */ params = {}) =>
  template(key, params)
    .split(/(<\w+>.*?)<\/\w+>/)
    .map((part) => {
      const [, tag, inner] = part.match(/^<(\w+)>(.*)/) ?? [];
      return tag ? h(tag, null, fill(inner, params)) : fill(part, params);
    });

/** The wording for a value from the server, which may be newer than the catalogue.
 * @param {"ship" | "ruleset" | "reason" | "phrase" | "error"} kind @param {string} value */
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
