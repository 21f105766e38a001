// `t` for a game's review.

import en from "../locales/en.js";
import review from "../locales/en-review.js";
import { translator } from "./i18n.js";

export const { t } = translator({ ...en, ...review });
