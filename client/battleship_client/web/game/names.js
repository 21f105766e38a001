// Names are free text, so one that could pass for the reader, the computer or the server is marked as a guest's.

import { t } from "../platform/i18n.js";

/** Each group looks like its first letter, in one case or the other. */
const LOOK_ALIKES =
  "aаαᴀ bвβь cсϲᴄ dԁᴅ eеεᴇ hнηһʜ il1іιӏı kкκ mмμᴍ o0оοσօᴏ pрρᴘ rгʀ sѕꜱ tтτᴛ uvyуүυνγսᴜʏ xхχ".split(" ");
const RESERVED = /** @type {const} */ ([
  "player.you",
  "player.computer",
  "player.server",
  "player.clock",
  "app.name",
  "level.easy",
  "level.medium",
  "level.hard",
  "level.expert",
]);

/** The server's words, which no catalogue changes. */
const DELETED = "Deleted player";
export const GUEST_MARK = / \(guest\)$/;

/** @param {Wire.Player} player */
const isComputer = ({ id }) => id.startsWith("computer-");

/** @param {Wire.Player} player */
export const hasProfile = (player) => !isComputer(player) && player.name !== DELETED;

/** What is left of a name at a glance. @param {string} name */
const skeleton = (name) =>
  [
    ...name
      .normalize("NFKD")
      .toLowerCase()
      .replace(/^the\s|[^\p{L}\p{N}]|\p{DI}/gu, ""),
  ]
    .map((letter) => LOOK_ALIKES.find((group) => group.includes(letter))?.[0] ?? letter)
    .join("")
    .replaceAll("rn", "m") || name;

/** Among Latin letters, one of another script may stand for any. @param {string} name @param {string} other */
function resembles(name, other) {
  const [seen, meant] = [name, other].map((each) => [...skeleton(each)]);
  const mixed = /[a-z]/i.test(name);
  return (
    seen.length === meant.length && seen.every((letter, n) => letter === meant[n] || (mixed && letter > "z"))
  );
}

/** Changes them in place, as they arrive. @param {Wire.Player[]} players @param {Wire.Player | null} me */
export function markImpostors(players, me) {
  const mine = players.find(({ id }) => id === me?.id) ?? me;
  for (const player of players) {
    const { id, name } = player;
    if (id === me?.id || !hasProfile(player)) continue;
    // A sentence starts with the name, so "You lost" would read as one about the reader.
    if (RESERVED.some((key) => resembles(name, t(key))) || resembles(name.split(/\s/)[0], t("player.you"))) {
      player.name = t("player.named", { name });
    } else if (mine && resembles(name, mine.name)) player.name = t("player.namesake", { name });
  }
}
