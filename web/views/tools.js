// Comparing two snippets, trying a rewrite, and reading a literal.

import { h } from "../dom.js";
import { Links } from "../links.js";
import { Pane, card } from "../pane.js";
import { state } from "../state.js";
import { t } from "../strings.js";
import { field, showIn, sourceCard } from "./parts.js";

/** @import { App, View } from "./parts.js" */

/**
 * @param {App} app
 * @returns {View}
 */
export function compare(app) {
  const sides = /** @type {const} */ (["first", "second"]).map((key) => {
    const links = new Links();
    return { ...sourceCard(app, key, key, links), tree: new Pane("tree", `${t("tree")} · ${t(key)}`, links) };
  });
  const verdict = new Pane("verdict", t("verdict"), new Links());
  const panes = [verdict, ...sides.map((side) => side.tree)];
  return {
    elements: [...sides, ...panes].map((part) => part.element),
    request: () => ({ view: "compare", first: sides[0].editor.text, second: sides[1].editor.text }),
    show: showIn(
      sides.map((side) => side.editor),
      panes,
    ),
  };
}

/**
 * @param {App} app
 * @returns {View}
 */
export function rewrite(app) {
  const links = new Links();
  const { editor, element } = sourceCard(app, "code", "source", links);
  const fields = [field(app, "pattern"), field(app, "replacement"), field(app, "where", "N:int")];
  const form = h("div", { class: "form" }, ...fields.map((part) => part.element));
  const rule = card("rule", [h("h2", {}, t("rule")), h("small", {}, t("ruleHint"))], form);
  const panes = [new Pane("matches", t("matches"), links), new Pane("diff", t("diff"), links)];
  return {
    elements: [rule, element, ...panes.map((pane) => pane.element)],
    request: () => {
      const { pattern, replacement, where } = state;
      return { view: "rewrite", source: editor.text, pattern, replacement, constraints: where };
    },
    show: showIn([editor], panes),
  };
}

/**
 * @param {App} app
 * @returns {View}
 */
export function literal(app) {
  const links = new Links();
  const { editor, element } = sourceCard(app, "literal", "source", links);
  const panes = [new Pane("value", t("value"), links), new Pane("tree", t("tree"), links)];
  return {
    elements: [element, ...panes.map((pane) => pane.element)],
    request: () => ({ view: "literal", source: editor.text }),
    show: showIn([editor], panes),
  };
}
