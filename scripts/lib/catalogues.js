// Holds each catalogue to the English one: the same keys, parameters and markup, and its own language's plurals.

const PARAMETER = /\{(\w+)(?:\.(\w+))?\}/g;
const MARKUP = /<(a|em|strong|i|code)>[^<>]*<\/\1>/g;
/** The parameters that are ships, and so have forms. */
const SHIPS = ["ship", "obstacle"];

const textsOf = (entry) => (typeof entry === "string" ? [entry] : Object.values(entry ?? {}));
const parametersOf = (text) => [...new Set([...text.matchAll(PARAMETER)].map(([, name]) => `{${name}}`))];
const tagsOf = (text) => [...text.matchAll(MARKUP)].map(([, tag]) => `<${tag}>`);

function* differences(what, wanted, found) {
  for (const each of wanted) if (!found.includes(each)) yield `missing ${what} ${each}`;
  for (const each of found) if (!wanted.includes(each)) yield `extra ${what} ${each}`;
}

function* prefixed(prefix, faults) {
  for (const fault of faults) yield `${prefix}: ${fault}`;
}

function* textFaults(text, english, forms) {
  if (typeof text !== "string" || !text.trim()) return yield "no text";
  yield* differences("parameter", parametersOf(english), parametersOf(text));
  yield* differences("tag", tagsOf(english), tagsOf(text));
  if (/[<>]/.test(text.replace(MARKUP, ""))) yield "markup that is unknown, nested or not closed";
  if (/[{}]/.test(text.replace(PARAMETER, ""))) yield "a brace that is no parameter";
  for (const [whole, name, form] of text.matchAll(PARAMETER)) {
    if (form && !(SHIPS.includes(name) && forms.includes(form))) yield `unknown form ${whole}`;
  }
}

function* entryFaults(key, entry, english, { categories, forms }) {
  const model = textsOf(english).at(-1);
  const [kind, names] = key.startsWith("ship.") ? ["form", forms] : ["plural category", categories];
  if (kind === "form" || model.includes("{count}")) {
    yield* differences(kind, names, typeof entry === "object" ? Object.keys(entry ?? {}) : []);
  } else if (typeof entry !== "string") return yield "one text is wanted, since it has no {count}";
  for (const text of textsOf(entry)) yield* textFaults(text, model, forms);
}

function* languageFaults(tag, source, english) {
  let catalogue;
  try {
    catalogue = JSON.parse(source);
    if (Intl.PluralRules.supportedLocalesOf(tag)[0] !== tag)
      throw new Error("not a language's tag, as de is");
  } catch (error) {
    return yield error.message;
  }
  const ships = Object.entries(catalogue.main ?? {}).filter(([key]) => key.startsWith("ship."));
  const grammar = {
    categories: new Intl.PluralRules(tag).resolvedOptions().pluralCategories,
    forms: [...new Set(["name", ...ships.flatMap(([, entry]) => (entry?.name ? Object.keys(entry) : []))])],
  };
  yield* differences("section", Object.keys(english), Object.keys(catalogue));
  for (const [name, models] of Object.entries(english)) {
    const section = catalogue[name] ?? {};
    yield* prefixed(name, differences("key", Object.keys(models), Object.keys(section)));
    for (const key of Object.keys(models).filter((each) => each in section)) {
      yield* prefixed(key, new Set(entryFaults(key, section[key], models[key], grammar)));
    }
  }
}

/** @param {Map<string, string>} files The client's, by path. */
export function* catalogueFaults(files, english) {
  const keys = Object.values(english).flatMap(Object.keys);
  for (const key of keys.filter((each, n) => keys.indexOf(each) < n)) yield `${key} is in two sections`;
  for (const [path, source] of files) {
    const tag = path.match(/^locales\/(.*)\.json$/)?.[1];
    if (tag) yield* prefixed(path, languageFaults(tag, source, english));
  }
}
