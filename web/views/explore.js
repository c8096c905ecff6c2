// A program, and three panes that each show any stage of its translation.

import { select } from "../dom.js";
import { Links } from "../links.js";
import { Pane } from "../pane.js";
import { isKey, state } from "../state.js";
import { t } from "../strings.js";
import { programCard, showIn } from "./parts.js";

/** @import { Phrase } from "../strings.js" */
/** @import { App, View } from "./parts.js" */

/** @type {Record<string, Phrase[]>} */
const PANES = {
  python: ["tokens", "tree", "dump", "unparsed", "counts", "bytecode", "flow", "tac"],
  dragon: ["tokens", "tree", "layout", "tac", "dag", "flow", "run"],
};

/**
 * @param {App} app
 * @returns {View}
 */
export function explore(app) {
  const links = new Links();
  const { language, editor, element, program } = programCard(app, links, state.pythonPanes.includes("tac"));
  const key = language === "dragon" ? "dragonPanes" : "pythonPanes";
  const offered = PANES[language];
  const names = [0, 1, 2].map((slot) => offered.find((name) => name === state[key].split(",")[slot]) ?? offered[slot]);

  /** @type {Map<number, boolean>} Nodes that the reader has opened or closed, until the source changes. */
  const folds = new Map();
  element.addEventListener("input", () => folds.clear(), { capture: true });
  const pick = (/** @type {DOMStringMap} */ { node, fold }) => {
    if (!fold) return;
    folds.set(Number(node), fold === "closed");
    app.change({});
  };

  const panes = names.map((name, slot) => {
    const title = select(
      t("pane"),
      offered.map((name) => [name, t(name)]),
      name,
      (other) => app.rebuild({ [key]: names.with(slot, /** @type {Phrase} */ (other)).join(",") }),
    );
    title.classList.add("title");
    title.dataset.focus = `pane${slot}`;
    return new Pane(name, title, links, { choose: (value) => app.change({ [name]: value }), pick });
  });
  const nodes = (/** @type {boolean} */ isOpen) => [...folds.keys()].filter((node) => folds.get(node) === isOpen);
  return {
    elements: [element, ...panes.map((pane) => pane.element)],
    request: () => ({
      view: "explore",
      program: program(),
      panes: names.map((name) => ({ name, choice: isKey(name) ? state[name] : "" })),
      open: nodes(true),
      closed: nodes(false),
    }),
    show: showIn([editor], panes),
  };
}
