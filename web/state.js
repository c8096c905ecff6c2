// Everything that the page shows follows from these settings, which live in the address after its `#`.

const DEFAULTS = {
  view: "explore",
  lang: "",
  theme: "",
  language: "python",
  python: "# Point at anything.\nx = a + b * c\nday = 24 * 60 * 60\n",
  dragon:
    "int[2][3] a;\nint i; int j; float x;\nfor (i = 0; i < 2; i = i + 1)\n    a[i][j] = i + 1;\nx = a[1][0] * 1.5;\n",
  pythonPanes: "tokens,tree,bytecode",
  dragonPanes: "layout,flow,tac",
  bytecode: "",
  flow: "",
  tac: "",
  jumps: "fall",
  order: "row",
  model: "book",
  let: "a=2; b=3; c=4",
  dragonLet: "",
  step: "0",
  first: "x = a + b * c",
  second: "x = (a + b) * c  # regrouped",
  code: "if len(items) == 0:\n    print('empty')  # comments stay\nready = len(queue.jobs) == 0 and idle\n",
  pattern: "len($X) == 0",
  replacement: "not $X",
  where: "",
  literal: "{'a': [1, 2, (3, 4)],\n 'b': open('notes.txt')}",
  array: "A[1..10,1..20]",
  element: "A[4,5]",
  width: "",
  base: "",
  packed: "",
  known: "",
  from: "char",
  to: "float",
};

/** @typedef {keyof typeof DEFAULTS} Key */
/** @typedef {Partial<typeof DEFAULTS>} Settings */

/** Browsers limit how often the address may change. */
const SAVE_DELAY = 400;

export const state = { ...DEFAULTS };
let saving = 0;

/**
 * @param {string} name
 * @returns {name is Key}
 */
export function isKey(name) {
  return Object.hasOwn(DEFAULTS, name);
}

/** Reads the address. */
export function load() {
  clearTimeout(saving);
  Object.assign(state, DEFAULTS);
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) if (isKey(name)) state[name] = value;
}

/** @param {Settings} changes Made without a new entry in the history. */
export function update(changes) {
  Object.assign(state, changes);
  clearTimeout(saving);
  saving = setTimeout(() => history.replaceState(null, "", address()), SAVE_DELAY);
}

/** @param {Settings} changes Made so that the Back button undoes them. */
export function visit(changes) {
  clearTimeout(saving);
  history.replaceState(null, "", address());
  Object.assign(state, changes);
  history.pushState(null, "", address());
}

/** @returns {Settings} Every default but the reader's own choice of language and theme. */
export function fresh() {
  return { ...DEFAULTS, lang: state.lang, theme: state.theme };
}

function address() {
  return `#${new URLSearchParams(Object.entries(state).filter(([name, value]) => isKey(name) && value !== DEFAULTS[name]))}`;
}
