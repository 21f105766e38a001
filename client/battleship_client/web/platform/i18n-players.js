// `t` and `rich` for the pages that also have the wording about players.

import en from "../locales/en.js";
import players from "../locales/en-players.js";
import { translator } from "./i18n.js";

export const { t, rich } = translator({ ...en, ...players });
