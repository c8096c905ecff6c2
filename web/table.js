// A table or listing of any length. Only the rows in sight are elements.

import { h, morph } from "./dom.js";
import { leading, relate } from "./links.js";

/** @import { Span, TableData } from "./model.js" */

/** As in `panes.css`. */
const ROW_HEIGHT = 23;

export class Table {
  #head = h("div", { class: "row head", role: "row" });
  #body = h("div", { class: "rows", role: "rowgroup" });
  element = h("div", { class: "table", role: "table", tabindex: "0" }, this.#head, this.#body);
  /** @type {TableData} */
  #data = { columns: [], rows: [] };
  /** @type {Map<number, string>} */
  #related = new Map();
  #cursor = -1;
  #current = -1;
  /** Kept, since measuring the table would lay the page out. */
  #view = { top: 0, height: 0 };

  /** @param {(spans: Span[]) => void} point */
  constructor(point) {
    const { element } = this;
    const moveTo = (/** @type {number} */ row) => {
      this.#cursor = row;
      point(this.#data.rows[row]?.spans ?? []);
    };
    const measure = () => {
      this.#view = { top: element.scrollTop, height: element.clientHeight };
      this.#draw();
    };
    element.addEventListener("scroll", measure);
    element.addEventListener("pointermove", ({ clientY }) => {
      const row = Math.floor((clientY - this.#body.getBoundingClientRect().top) / ROW_HEIGHT);
      if (row !== this.#cursor) moveTo(row);
    });
    element.addEventListener("pointerleave", () => moveTo(-1));
    element.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      moveTo(Math.max(0, Math.min(this.#cursor + step, this.#data.rows.length - 1)));
      this.#reveal(this.#cursor);
    });
    new ResizeObserver(measure).observe(element);
  }

  /**
   * @param {TableData} data
   * @param {number} [current] A row to keep in sight.
   */
  show(data, current = -1) {
    const { columns, rows } = data;
    this.#data = data;
    this.#related = new Map();
    this.#current = current;
    const widths = columns.map(({ width }, index) =>
      index === columns.length - 1 ? `minmax(${width}ch, 1fr)` : `minmax(${width}ch, max-content)`,
    );
    this.element.style.setProperty("--columns", widths.join(" "));
    this.element.ariaRowCount = String(rows.length);
    this.#head.hidden = columns.every(({ heading }) => !heading);
    morph(
      this.#head,
      columns.map(({ heading, style }) => h("span", { class: style, role: "columnheader" }, heading)),
    );
    this.element.classList.toggle("bare", this.#head.hidden);
    this.#body.style.height = `${rows.length * ROW_HEIGHT}px`;
    if (current >= 0) this.#reveal(current);
    this.#draw();
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} reveal
   */
  mark(spans, reveal) {
    const related = relate(
      this.#data.rows.map((row) => row.spans),
      spans,
    );
    this.#related = related;
    if (reveal && related.size > 0 && this.#current < 0) this.#reveal(leading(related));
    this.#draw();
  }

  /** @param {number} row */
  #reveal(row) {
    const { scrollTop, clientHeight } = this.element;
    const top = row * ROW_HEIGHT;
    if (top < scrollTop || top > scrollTop + clientHeight - 3 * ROW_HEIGHT)
      this.element.scrollTop = top - clientHeight / 3;
  }

  #draw() {
    const { columns, rows } = this.#data;
    const first = Math.max(0, Math.floor(this.#view.top / ROW_HEIGHT) - 4);
    const inSight = rows.slice(first, first + Math.ceil(this.#view.height / ROW_HEIGHT) + 8);
    const elements = inSight.map(({ cells, tone, bar }, offset) => {
      const index = first + offset;
      const names = ["row", tone, bar && "with-bar", this.#related.get(index)].filter(Boolean);
      const parts = cells.map((cell, column) => h("span", { class: columns[column]?.style ?? "", role: "cell" }, cell));
      const row = h("div", { class: names.join(" "), role: "row" }, ...parts);
      if (bar) row.style.setProperty("--bar", `${100 * bar}%`);
      return row;
    });
    this.#body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    morph(this.#body, elements);
  }
}
