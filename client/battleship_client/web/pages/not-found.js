// Any address that no route has.

import { codeForm, notFound } from "../components/controls.js";
import { t } from "../platform/i18n.js";

export const view = () => notFound(t("missing.page"), codeForm());
export const title = () => t("missing.title");
