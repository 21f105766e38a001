// The language that the player has chosen. Until they choose, the server goes by the browser's list.

import { ROOT } from "../platform/address.js";
import { language, languages, loadLanguage, t } from "../platform/i18n.js";
import { changed } from "../platform/redraw.js";
import { browser } from "../platform/storage.js";
import { notify } from "./notices.js";
import { session } from "./state.js";

/** Ahead of `language` while a catalogue is on its way. */
export let wanted = language;

/** @param {string} tag */
export function chooseLanguage(tag) {
  browser.set("language", tag);
  followLanguage();
}

/** At the start, and after a choice in any tab. */
export async function followLanguage() {
  const tag = browser.get("language", "");
  if (!Object.hasOwn(languages, tag)) return;
  // It lets the server send the next document in this language. Safari drops it in a week, so it is renewed.
  // biome-ignore lint/suspicious/noDocumentCookie: plain http has no Cookie Store
  document.cookie = `battleship_language=${tag};path=${ROOT.pathname};max-age=31536000;samesite=lax`;
  wanted = tag;
  const before = language;
  try {
    await loadLanguage(tag, () => wanted === tag);
    // A notice cannot be reworded.
    if (language !== before) session.notice = "";
  } catch {
    if (wanted !== tag) return;
    wanted = language;
    notify(t("app.languageFailed"));
  }
  changed();
}
