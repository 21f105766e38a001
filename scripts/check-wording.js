// Checks the browser client's languages: `node scripts/check-wording.js [FOLDER]` prints each fault.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { catalogueFaults } from "./lib/catalogues.js";
import { sourceFaults } from "./lib/wording-in-source.js";

const folder = process.argv[2] ?? fileURLToPath(new URL("../client/battleship_client/web", import.meta.url));
const files = new Map(
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.(js|json|css|html)$/.test(name))
    .map((name) => [name.replaceAll("\\", "/"), readFileSync(join(folder, name), "utf8")]),
);

const english = JSON.parse(files.get("locales/en.json"));
const faults = [...catalogueFaults(files, english), ...sourceFaults(files, english)];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
