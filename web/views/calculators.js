// Addresses in an array, and conversions between types.

import { button, h } from "../dom.js";
import { Links } from "../links.js";
import { Pane, card } from "../pane.js";
import { state } from "../state.js";
import { t } from "../strings.js";
import { choice, field, showIn } from "./parts.js";

/** @import { App, View } from "./parts.js" */

const TYPES = ["byte", "char", "short", "int", "long", "float", "double", "bool"];

/**
 * @param {App} app
 * @returns {View}
 */
export function arrays(app) {
  const element = field(app, "element", "A[i,j]");
  const form = h(
    "div",
    { class: "form" },
    field(app, "array").element,
    element.element,
    choice(app, "order", ["row", "column"]),
    field(app, "width", "4").element,
    field(app, "base", "0").element,
    choice(app, "packed", ["", "lower", "upper", "symmetric-lower", "symmetric-upper", "tridiagonal"]),
    field(app, "known", "A[3,5]=1000; …").element,
  );
  const pick = (/** @type {DOMStringMap} */ { index }) => {
    element.input.value = `[${index}]`;
    app.change({ element: element.input.value });
  };
  const panes = [
    new Pane("working", t("working"), new Links()),
    new Pane("memory", t("memory"), new Links(), { pick }),
  ];
  return {
    elements: [
      card("exercise", [h("h2", {}, t("exercise")), h("small", {}, t("cellHint"))], form),
      ...panes.map((pane) => pane.element),
    ],
    request: () => {
      const { array, element, order, width, base, packed, known } = state;
      return { view: "array", array, element, order, width, base, packed, known };
    },
    show: showIn([], panes),
  };
}

/**
 * @param {App} app
 * @returns {View}
 */
export function types(app) {
  const rows = /** @type {const} */ (["from", "to"]).map((key) => {
    const buttons = TYPES.map((name) => button(name, () => app.change({ [key]: name })));
    return {
      key,
      buttons,
      element: h("div", { class: "chips", role: "group", "aria-label": t(key) }, h("span", {}, t(key)), ...buttons),
    };
  });
  // Two clicks in the picture pick a pair.
  const pick = (/** @type {DOMStringMap} */ { type }) => app.change({ from: state.to, to: type });
  const panes = [
    new Pane("conversion", t("conversion"), new Links()),
    new Pane("hierarchy", t("hierarchy"), new Links(), { pick }),
  ];
  const form = h("div", { class: "form" }, ...rows.map((row) => row.element));
  return {
    elements: [card("pair", [h("h2", {}, t("pair"))], form), ...panes.map((pane) => pane.element)],
    request: () => ({ view: "types", from: state.from, to: state.to }),
    show: (reply) => {
      for (const { key, buttons } of rows)
        buttons.forEach((chip, index) => (chip.ariaPressed = String(TYPES[index] === state[key])));
      showIn([], panes)(reply);
    },
  };
}
