// `t` and `rich` for the modules that also have the wording about tournaments.

import en from "../locales/en.js";
import tournaments from "../locales/en-tournaments.js";
import { addWording, translator } from "./i18n.js";

const all = { ...en, ...tournaments };

export const { t, rich } = translator(all);

addWording(/** @satisfies {Record<`${"pending" | "refused"}.${RequestKind}`, string>} */ (all));
