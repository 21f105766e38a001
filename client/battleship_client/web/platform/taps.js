// The second half of a double tap, or of a double Enter, never acts on what the first half brought up.

const DOUBLE_MS = 500;
const SLIP_PX = 30;
/** A hand that has rested this long is not in the middle of something. */
const REST_MS = 1500;

let tap = { x: 0, y: 0, at: 0, control: /** @type {Element | null | undefined} */ (null) };
let enter = { at: 0, control: /** @type {EventTarget | null} */ (null) };
let touchedAt = 0;

export const isTouched = (within = REST_MS) => Date.now() - touchedAt < within;

/** @param {number} x @param {number} y */
const controlAt = (x, y) => document.elementFromPoint(x, y)?.closest("a, button, input, label, select");

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** @param {MouseEvent} event */
function onTap(event) {
  const { clientX: x, clientY: y, type, detail } = event;
  if (type === "click" && !detail) return;
  const again = Date.now() - tap.at < DOUBLE_MS && Math.hypot(x - tap.x, y - tap.y) < SLIP_PX;
  if (again && tap.control && tap.control !== controlAt(tap.x, tap.y)) swallow(event);
  else if (type === "click") tap = { x, y, at: Date.now(), control: controlAt(x, y) };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, repeat } = event;
  if (key !== "Enter" && key !== " ") enter.control = null;
  else if (enter.control && enter.control !== target && (repeat || Date.now() - enter.at < DOUBLE_MS))
    swallow(event);
  else enter = { at: Date.now(), control: target };
}

/** @param {Event} event */
function onTouch(event) {
  if (!(event instanceof PointerEvent) || event.buttons) touchedAt = Date.now();
}

export function guardTaps() {
  for (const type of ["pointerdown", "pointermove", "keydown", "input"])
    addEventListener(type, onTouch, true);
  for (const type of /** @type {const} */ (["pointerdown", "mousedown", "click"]))
    addEventListener(type, onTap, true);
  addEventListener("keydown", onKey, true);
}
