/** The key in lower case. Where the layout gives no Latin letter or digit, the one that is printed there does.
 * @param {KeyboardEvent} event */
export function keyOf({ key, code }) {
  const printed = !/^[a-z\d]$/i.test(key) && code.match(/^(?:Key|Digit)(.)$/)?.[1];
  return (printed || key).toLowerCase();
}
