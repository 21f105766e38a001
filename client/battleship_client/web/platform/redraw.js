export const changes = new EventTarget();
let due = false;

/** Draws once the present event is handled. Not on an animation frame: a hidden tab's title matters most. */
export function changed() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    changes.dispatchEvent(new Event("change"));
  });
}

/** @template {object} T @param {T} state @param {Partial<T>} fields */
export function update(state, fields) {
  Object.assign(state, fields);
  changed();
}
