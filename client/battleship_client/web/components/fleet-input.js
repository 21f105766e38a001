// The fleet editor. A pointer drags a ship, or taps it and then taps it again or taps where it should go.
// The keyboard lifts it, carries it with the cursor, and drops it.

import { fault, moved, nearestLegal, randomFleet, rotated, squaresOf } from "../game/fleet.js";
import { squareAt } from "../game/squares.js";
import { announce } from "../platform/dom.js";
import { capital, language, shipNoun, t } from "../platform/i18n.js";
import { update } from "../platform/redraw.js";
import { pageState } from "../platform/router.js";
import { fleetFor, keepFleet } from "../session/fleets.js";
import { moveCursor } from "./board.js";

/** The ship under a pressed pointer, and where it was pressed. @type {{hand: Hand, square: Wire.Square} | null} */
let pressed = null;
let dragged = false;

export const editorState = pageState(() => ({
  hand: /** @type {Hand | null} */ (null),
  hint: "",
  hintLanguage: language,
  drop() {},
}));

/** A ship that is still lifted stays where it is shown, if it may. */
export function releaseShip() {
  if (editorState().hand?.lifted) editorState().drop();
  update(editorState(), { hand: null, hint: "" });
}

/** @param {"fleet.at" | "fleet.placed" | "fleet.lifted"} key @param {Hull} hull */
const aboutHull = (key, hull) =>
  t(key, { ship: shipNoun(hull), square: hull.origin, direction: t(`direction.${hull.direction}`) });

/** @param {Wire.Rules} rules */
export function editing(rules) {
  const fleet = fleetFor(rules);
  const { hand } = editorState();
  const others = (/** @type {Hand} */ held) => fleet.filter((_, index) => index !== held.index);

  /** @param {Hand | null} hand @param {string} text It may begin with a ship's name. */
  function hold(hand, text) {
    const hint = capital(text);
    if (hint && hint !== editorState().hint) announce(hint);
    update(editorState(), { hand, hint, hintLanguage: language });
  }

  /** @param {Wire.Square} square @returns {Hand | null} */
  function grab(square) {
    const index = fleet.findIndex((hull) => squaresOf(hull).includes(square));
    return index < 0 ? null : { index, grip: squaresOf(fleet[index]).indexOf(square), lifted: null };
  }

  /** @param {Hand} held @param {Hull} lifted */
  function hover(held, lifted) {
    const why = fault(lifted, others(held), rules);
    hold(
      { ...held, lifted },
      why ? t(`fleet.hover.${why.how}`, { obstacle: shipNoun(why.other) }) : aboutHull("fleet.at", lifted),
    );
  }

  /** The same, and the keyboard's cursor stays on the ship. @param {Hand} held @param {Hull} lifted */
  function carry(held, lifted) {
    hover(held, lifted);
    moveCursor("editor", squaresOf(lifted)[held.grip]);
  }

  /** An illegal spot leaves the ship where it was. @param {Hand} held @param {Hull} hull */
  function put(held, hull) {
    const why = fault(hull, others(held), rules);
    if (!why)
      keepFleet(
        rules,
        fleet.map((each, index) => (index === held.index ? hull : each)),
      );
    hold(
      { ...held, lifted: null, tapped: false },
      why
        ? t(`fleet.drop.${why.how}`, { ship: shipNoun(hull), obstacle: shipNoun(why.other) })
        : aboutHull("fleet.placed", hull),
    );
  }

  /** @param {Hand | null} held */
  function rotate(held) {
    if (!held) return hold(null, t("fleet.select"));
    const turned = rotated(held.lifted ?? fleet[held.index], held.grip);
    if (held.lifted) carry(held, turned);
    else put(held, nearestLegal(turned, others(held), rules) ?? turned);
  }

  function shuffle() {
    keepFleet(rules, randomFleet(rules));
    hold(null, "");
    announce(t("fleet.shuffled"));
  }

  function drop() {
    if (hand?.lifted) put(hand, hand.lifted);
  }

  function putBack() {
    pressed = null;
    if (hand?.lifted) hold(null, t("fleet.back", { ship: shipNoun(hand.lifted) }));
  }

  /** @param {Wire.Square} square @param {MouseEvent} event */
  function pick(square, event) {
    const under = grab(square);
    const byKey = event.detail === 0;
    if (dragged && !byKey) return;
    if (hand?.lifted) {
      const hull = moved(hand.lifted, square, hand.grip);
      if (fault(hull, others(hand), rules)) hover(hand, hull);
      else put(hand, hull);
    } else if (under && byKey) {
      const lifted = fleet[under.index];
      hold({ ...under, lifted }, aboutHull("fleet.lifted", lifted));
    } else if (under && under.index === hand?.index && hand.tapped) rotate(under);
    else if (under) hold({ ...under, tapped: true }, t("fleet.selected"));
    else if (hand) put(hand, moved(fleet[hand.index], square, hand.grip));
  }

  /** @param {PointerEvent} event */
  function squareUnder({ currentTarget, clientX, clientY }) {
    const { top, left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    return squareAt(Math.floor(((clientY - top) / width) * 10), Math.floor(((clientX - left) / width) * 10));
  }

  const listeners = {
    onpointerdown(/** @type {PointerEvent} */ event) {
      const square = squareUnder(event);
      const under = event.button === 0 && grab(square);
      dragged = false;
      pressed = under ? { hand: under, square } : null;
      if (pressed) /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
    },
    onpointermove(/** @type {PointerEvent} */ event) {
      const square = squareUnder(event);
      if (!pressed || (!dragged && square === pressed.square)) return;
      const hull = dragged && hand?.lifted ? hand.lifted : fleet[pressed.hand.index];
      dragged = true;
      hover(pressed.hand, moved(hull, square, pressed.hand.grip));
    },
    onpointerup() {
      if (pressed && dragged) drop();
      pressed = null;
    },
    onpointercancel: putBack,
    // Chromium takes a quick drag for a fling, and would spend the next tap on stopping it.
    ontouchmove(/** @type {TouchEvent} */ event) {
      if (dragged && event.cancelable) event.preventDefault();
    },
  };

  /** @param {string} key @param {Wire.Square} square */
  function press(key, square) {
    if (key === "r") rotate(hand?.lifted ? hand : (grab(square) ?? hand));
    else if (key === "s") shuffle();
    else if (key === "escape") putBack();
    else if (key === "tab") drop();
  }

  /** @param {Wire.Square} square */
  function steer(square) {
    if (hand?.lifted) carry(hand, moved(hand.lifted, square, hand.grip));
    else moveCursor("editor", square);
  }

  editorState().drop = drop;
  const illegal = Boolean(hand?.lifted && fault(hand.lifted, others(hand), rules));
  return { illegal, listeners, pick, press, steer, shuffle, rotate: () => rotate(hand) };
}
