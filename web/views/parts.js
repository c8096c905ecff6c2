// What the views are built from.

import { h, select } from "../dom.js";
import { Editor } from "../editor.js";
import { card } from "../pane.js";
import { state } from "../state.js";
import { t } from "../strings.js";

/** @import { Links } from "../links.js" */
/** @import { Reply } from "../model.js" */
/** @import { Pane } from "../pane.js" */
/** @import { Key, Settings } from "../state.js" */
/** @import { Phrase } from "../strings.js" */

/**
 * @typedef {object} App
 * @property {(changes: Settings) => void} change Asks the server again.
 * @property {(changes: Settings) => void} rebuild Also builds the view again.
 * @property {(changes: Settings) => void} go Also adds to the browser's history.
 */

/**
 * @typedef {object} View
 * @property {Node[]} elements
 * @property {() => object} [request]
 * @property {(reply: Reply) => void} [show]
 */

const WIDE_FIELDS = ["array", "known", "pattern", "replacement", "let", "dragonLet"];

/**
 * An editor for the setting `key`, in a card.
 * @param {App} app
 * @param {Key} key
 * @param {Phrase} title
 * @param {Links} links
 * @param {Node[]} controls
 */
export function sourceCard(app, key, title, links, ...controls) {
  const editor = new Editor(t(title), state[key], links, (text) => app.change({ [key]: text }));
  return { editor, element: card(title, [h("h2", {}, t(title)), ...controls], editor.element) };
}

/**
 * The editor of the program that is explored and stepped through, and the part of a request that describes it.
 * @param {App} app
 * @param {Links} links
 * @param {boolean} [showsTac] Whether three-address code is shown even for Python.
 */
export function programCard(app, links, showsTac = false) {
  const language = state.language === "dragon" ? "dragon" : "python";
  const picker = select(
    t("language"),
    [
      ["python", "Python"],
      ["dragon", t("dragon")],
    ],
    language,
    (language) => app.rebuild({ language, step: "0" }),
  );
  picker.dataset.focus = "language";
  const { editor, element } = sourceCard(app, language, "source", links, picker);
  const options = [
    choice(app, "jumps", ["fall", "plain", "backpatch"]),
    choice(app, "order", ["row", "column"]),
    choice(app, "model", ["book", "c"]),
  ];
  const footer = h("footer", {}, ...(language === "dragon" || showsTac ? options : []));
  element.append(footer);
  const program = () => {
    const { jumps, order, model } = state;
    return {
      language,
      source: editor.text,
      jumps,
      order,
      model,
      values: language === "dragon" ? state.dragonLet : state.let,
    };
  };
  return { language, editor, element, footer, program };
}

/**
 * A labelled line of text for the setting `key`.
 * @param {App} app
 * @param {Key & Phrase} key
 * @param {string} [placeholder]
 */
export function field(app, key, placeholder = "") {
  const input = h("input", { name: key, placeholder, spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
  input.value = state[key];
  input.addEventListener("input", () => app.change({ [key]: input.value }));
  return {
    input,
    element: h("label", { class: WIDE_FIELDS.includes(key) ? "field wide" : "field" }, h("span", {}, t(key)), input),
  };
}

/**
 * A labelled menu for the setting `key`.
 * @param {App} app
 * @param {Key & Phrase} key
 * @param {(Phrase | "")[]} values
 */
export function choice(app, key, values) {
  const menu = select(
    t(key),
    values.map((value) => [value, t(value || "none")]),
    state[key],
    (value) => app.change({ [key]: value }),
  );
  return h("label", { class: "field" }, h("span", {}, t(key)), menu);
}

/**
 * Hands out a reply.
 * @param {Editor[]} editors
 * @param {Pane[]} panes
 */
export function showIn(editors, panes) {
  return (/** @type {Reply} */ reply) => {
    editors.forEach((editor, index) => editor.show(reply.sources[index]));
    panes.forEach((pane, index) => pane.show(reply.panes[index]));
  };
}
