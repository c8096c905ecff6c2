// A card that shows whatever the server sends for one pane: notes, then a picture or a table.

import { h, morph, select, setChoices } from "./dom.js";
import { Picture } from "./picture.js";
import { t } from "./strings.js";
import { Table } from "./table.js";

/** @import { Links } from "./links.js" */
/** @import { PaneData, Span } from "./model.js" */

/**
 * @param {string} name
 * @param {(Node | string)[]} heading
 * @param {Node[]} content
 */
export function card(name, heading, ...content) {
  return h("section", { class: "card", "data-pane": name }, h("header", {}, ...heading), ...content);
}

export class Pane {
  #notes = h("div", { class: "notes" });
  #picture;
  #table;
  #choice;

  /**
   * @param {string} name
   * @param {Node | string} title
   * @param {Links} links
   * @param {{ choose?: (value: string) => void, pick?: (data: DOMStringMap) => void }} [actions]
   */
  constructor(name, title, links, { choose, pick } = {}) {
    const point = (/** @type {Span[]} */ spans) => this.#isStale() || links.point(spans, this);
    this.#picture = new Picture(name, point, pick);
    this.#table = new Table(point);
    this.#choice = select(t("variant"), [], "", (value) => choose?.(value));
    const parts = [this.#picture.element, this.#table.element];
    for (const part of [this.#choice, ...parts]) part.hidden = true;
    this.element = card(
      name,
      [typeof title === "string" ? h("h2", {}, title) : title, this.#choice],
      this.#notes,
      ...parts,
    );
    links.join(this);
  }

  /** @param {PaneData | null} data Without any, what was there fades, so that typing does not make the page jump. */
  show(data) {
    this.element.classList.toggle("stale", !data);
    if (!data) return this.#markParts([], false);
    morph(
      this.#notes,
      data.notes.map(({ tone, text }) => h("p", { class: tone }, text)),
    );
    setChoices(this.#choice, data.choices, data.chosen);
    this.#choice.hidden = data.choices.length === 0;
    this.#picture.element.hidden = !data.svg;
    this.#table.element.hidden = !data.table;
    this.#picture.show(data.svg ?? "");
    this.#table.show(data.table ?? { columns: [], rows: [] });
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} reveal
   */
  mark(spans, reveal) {
    if (!this.#isStale()) this.#markParts(spans, reveal);
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} reveal
   */
  #markParts(spans, reveal) {
    this.#picture.mark(spans, reveal);
    this.#table.mark(spans, reveal);
  }

  #isStale() {
    return this.element.classList.contains("stale");
  }
}
