// Views describe elements with `h`; `patch` makes the page match, in place, so focus and animations survive.
// Strings only ever become text nodes, so nothing that a player types can be markup.

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();

/**
 * `tag` may carry classes: "p.hint". Props are attributes, but for `on…` (listeners), `--…` (CSS variables),
 * `class` (a list), `key` (a new one makes a new element), and `created` and `patched` (given the element).
 * @param {string} tag @param {View["props"] | null} [props] @param {Child[]} children @returns {View}
 */
export function h(tag, props, ...children) {
  const [name, ...classes] = tag.split(".");
  const all = [classes, props?.class].flat().filter(Boolean).join(" ");
  return { tag: name, props: { ...props, class: all || null }, children: children.flatMap(flatten) };
}

/** An absent child leaves an empty text, so its siblings keep their elements.
 * @param {Child} child @returns {View["children"]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === false || child == null) return [""];
  return [typeof child === "number" ? String(child) : child];
}

/** @param {Element} parent @param {View["children"]} views */
export function patch(parent, views) {
  views.forEach((view, index) => {
    const old = parent.childNodes[index];
    const node = old && fits(old, view) ? old : create(parent, view);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    if (typeof view !== "string") update(/** @type {HTMLElement} */ (node), view);
    else if (node.nodeValue !== view) node.nodeValue = view;
  });
  while (parent.childNodes.length > views.length) parent.lastChild?.remove();
}

/** @param {Node} node @param {View | string} view */
function fits(node, view) {
  const was = drawn.get(node);
  return typeof view === "string" ? !was : was?.tag === view.tag && was.props.key === view.props.key;
}

/** @param {Element} parent @param {View | string} view */
function create(parent, view) {
  if (typeof view === "string") return new Text();
  const inSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/** @param {HTMLElement} element @param {View} view */
function update(element, view) {
  const isNew = !drawn.has(element);
  const was = drawn.get(element)?.props ?? {};
  drawn.set(element, view);
  for (const name in { ...was, ...view.props }) {
    const value = view.props[name];
    if (name === "value" || name === "checked") {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (value === was[name] || ["key", "created", "patched"].includes(name)) continue;
    else if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  patch(element, view.children);
  for (const hook of [isNew && view.props.created, view.props.patched]) {
    if (typeof hook === "function") hook(element);
  }
}

/** @param {string} selector */
export function focus(selector) {
  const element = /** @type {HTMLElement | null} */ (document.querySelector(selector));
  element?.focus({ preventScroll: true });
  return element;
}

/** The form control that an event came from. @param {Event} event */
export const field = (event) => /** @type {HTMLInputElement} */ (event.target);

/** Have a screen reader say this. @param {string} text */
export function announce(text) {
  const log = /** @type {HTMLElement} */ (document.getElementById("announcer"));
  log.appendChild(document.createElement("p")).textContent = text;
  if (log.children.length > 10) log.firstChild?.remove();
}
