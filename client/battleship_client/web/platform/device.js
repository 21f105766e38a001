// What the player's list of devices calls this browser. It is stored in English, and the list rewords it.

/** In order, since each also names some of those after it. */
const BROWSERS = {
  Edg: "Edge",
  OPR: "Opera",
  "Firefox|FxiOS": "Firefox",
  "Chrome|CriOS": "Chrome",
  Safari: "Safari",
};
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "CrOS", "Linux"];
export const SOME_BROWSER = "A browser";

export function deviceName() {
  const agent = navigator.userAgent;
  const browser = Object.entries(BROWSERS).find(([sign]) => agent.match(sign))?.[1];
  const system = SYSTEMS.find((each) => agent.includes(each));
  return browser && system ? `${browser} on ${system}` : SOME_BROWSER;
}
