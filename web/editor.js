// A text area, with the lines that are in sight drawn behind it in colour.

import { h, morph } from "./dom.js";
import { t } from "./strings.js";

/** @import { Links } from "./links.js" */
/** @import { Finding, Source, Span } from "./model.js" */

/** As in `panes.css`. */
const LINE_HEIGHT = 24;
const [CR, LF] = [13, 10];
const TOKEN_CLASSES = ["plain", "keyword", "name", "number", "string", "comment", "operator"];
/** A longer line is drawn without colours. */
const LONGEST_COLOURED = 2000;

export class Editor {
  #area;
  #backdrop = h("div", { class: "backdrop", "aria-hidden": "true" });
  #gutter = h("div", { class: "gutter", "aria-hidden": "true" });
  #list = h("ul", { class: "findings", "aria-live": "polite" });
  #links;
  #text = "";
  #lineStarts = [0];
  #offsets = new Offsets("");
  /** @type {number[]} Like `Source.tokens`, but counted in UTF-16 units, as are the two below. */
  #tokens = [];
  /** @type {Finding[]} */
  #findings = [];
  /** @type {Span[]} */
  #marks = [];
  #tabLeaves = false;

  /**
   * @param {string} label
   * @param {string} text
   * @param {Links} links
   * @param {(text: string) => void} [edited] Without it the text is read-only.
   */
  constructor(label, text, links, edited) {
    const area = h("textarea", { "aria-label": label, wrap: "off", spellcheck: "false", autocapitalize: "off" });
    this.#area = area;
    this.#links = links;
    area.value = text;
    area.readOnly = !edited;
    this.element = h(
      "div",
      { class: "editor" },
      h("div", { class: "sheet" }, this.#gutter, this.#backdrop, area),
      this.#list,
    );
    this.#read();
    // A text that cannot be edited is never sent back, so its offsets stay those of the file, CRLF and all.
    if (!edited) this.#offsets = new Offsets(text);
    links.join(this);
    area.addEventListener("input", () => {
      this.#read();
      edited?.(area.value);
    });
    area.addEventListener("scroll", () => this.#draw());
    area.addEventListener("keydown", (event) => edited && this.#indent(event));
    area.addEventListener("keyup", (event) => /^Arrow|^Home|^End/.test(event.key) && this.#pointAtCaret());
    area.addEventListener("pointerup", () => this.#pointAtCaret());
    area.addEventListener("pointermove", (event) => event.buttons === 0 && this.#pointAtPointer(event));
    area.addEventListener("pointerleave", () => links.point([], this));
    new ResizeObserver(() => this.#draw()).observe(area);
  }

  /** The text as the server must see it: a text area has only LF for line ends. */
  get text() {
    return this.#text;
  }

  /** @param {Source} source What the server made of the present text. */
  show({ tokens, findings }) {
    this.#tokens = tokens.map((value, index) => (index % 3 === 2 ? value : this.#offsets.unit(value)));
    this.#findings = findings.map((finding) => ({ ...finding, span: finding.span && this.#inUnits(finding.span) }));
    this.#list.replaceChildren(...this.#findings.map((finding) => this.#describe(finding)));
    this.#draw();
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} reveal
   */
  mark(spans, reveal) {
    this.#marks = spans.map((span) => this.#inUnits(span));
    const area = this.#area;
    const top = reveal ? this.#lineOf(this.#marks[0][0]) * LINE_HEIGHT : area.scrollTop;
    if (top < area.scrollTop || top > area.scrollTop + area.clientHeight - 2 * LINE_HEIGHT) {
      area.scrollTop = top - area.clientHeight / 3;
    }
    this.#draw();
    const mark = reveal && this.#backdrop.querySelector(".same");
    const left = mark instanceof HTMLElement ? mark.offsetLeft : area.scrollLeft;
    if (left < area.scrollLeft || left > area.scrollLeft + area.clientWidth - LINE_HEIGHT) {
      area.scrollLeft = left - area.clientWidth / 2;
    }
  }

  /** Takes in an edit. The old colours move with the text until the server sends new ones. */
  #read() {
    const text = this.#area.value;
    const growth = text.length - this.#text.length;
    const at = this.#area.selectionEnd - Math.max(growth, 0);
    // A token that ends where the edit starts does not grow.
    const stays = (/** @type {number} */ value, /** @type {number} */ part) => part === 2 || value < at + part;
    this.#tokens = this.#tokens.map((value, index) => (stays(value, index % 3) ? value : Math.max(at, value + growth)));
    this.#text = text;
    this.#offsets = new Offsets(text);
    this.#lineStarts = [0];
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.#lineStarts.push(end + 1);
    this.#findings = [];
    this.#marks = [];
    this.#draw();
  }

  #draw() {
    const { scrollTop, scrollLeft, clientHeight } = this.#area;
    const first = Math.max(0, Math.floor(scrollTop / LINE_HEIGHT) - 1);
    const count = Math.min(this.#lineStarts.length - first, Math.ceil(clientHeight / LINE_HEIGHT) + 2);
    const lines = Array.from({ length: count }, (_, index) => first + index);
    morph(
      this.#backdrop,
      lines.map((line) => this.#drawLine(line)),
    );
    morph(this.#gutter, [new Text(lines.map((line) => line + 1).join("\n"))]);
    this.#backdrop.style.translate = `${-scrollLeft}px ${first * LINE_HEIGHT - scrollTop}px`;
    this.#gutter.style.translate = `0 ${first * LINE_HEIGHT - scrollTop}px`;
  }

  /** @param {number} line */
  #drawLine(line) {
    const start = this.#lineStarts[line];
    const end = (this.#lineStarts[line + 1] ?? this.#text.length + 1) - 1;
    /** @type {{ span: Span, name: string }[]} */
    const layers = this.#marks.map((span) => ({ span, name: "same" }));
    for (const { span, error } of this.#findings) {
      if (span) layers.push({ span: [span[0], Math.max(span[1], span[0] + 1)], name: error ? "error" : "warning" });
    }
    const tokens = this.#tokens;
    const coloured = end - start > LONGEST_COLOURED ? start : end;
    for (let at = this.#tokenFrom(start); tokens[at] < coloured; at += 3) {
      layers.push({ span: [tokens[at], tokens[at + 1]], name: TOKEN_CLASSES[tokens[at + 2]] });
    }
    const here = layers.filter(({ span }) => span[0] < end && span[1] > start);
    const cuts = [...new Set([start, end, ...here.flatMap(({ span }) => span)])].filter(
      (cut) => cut >= start && cut <= end,
    );
    cuts.sort((a, b) => a - b);
    const pieces = cuts.slice(1).map((to, index) => {
      const from = cuts[index];
      const names = here.filter(({ span }) => span[0] <= from && to <= span[1]).map(({ name }) => name);
      return h("span", { class: names.join(" "), "data-at": String(from) }, this.#text.slice(from, to));
    });
    const finding = this.#findings.find(({ span }) => span && span[0] >= start && span[0] <= end);
    const remark = finding ? [h("i", { class: finding.error ? "bad" : "wary" }, finding.message)] : [];
    return h("div", {}, ...pieces, ...remark);
  }

  /** @param {Finding} finding */
  #describe({ error, message, help, span }) {
    const place = span ? [h("b", {}, `${t("line")} ${this.#lineOf(span[0]) + 1}`)] : [];
    const item = h("li", { class: error ? "bad" : "wary" }, ...place, message, ...(help ? [h("small", {}, help)] : []));
    item.addEventListener("click", () => {
      if (span) this.#area.setSelectionRange(...span);
      this.#area.focus();
    });
    return item;
  }

  /** @param {KeyboardEvent} event Tab and Enter indent. After Escape, Tab moves on as it does elsewhere. */
  #indent(event) {
    const tabLeaves = this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape";
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    const { selectionStart, selectionEnd } = this.#area;
    const before = this.#text.slice(this.#lineStarts[this.#lineOf(selectionStart)], selectionStart);
    const indent = before.slice(0, before.length - before.trimStart().length) + (/[:{]\s*$/.test(before) ? "    " : "");
    const isIndent = event.key === "Tab" && !tabLeaves && selectionStart === selectionEnd;
    if (event.key !== "Enter" && !isIndent) return;
    event.preventDefault();
    // Unlike `setRangeText`, this can be undone.
    document.execCommand("insertText", false, isIndent ? "    " : `\n${indent}`);
  }

  #pointAtCaret() {
    const { selectionStart, selectionEnd } = this.#area;
    if (selectionStart === selectionEnd) this.#pointAtToken(selectionStart);
    else this.#links.point([[this.#offsets.byte(selectionStart), this.#offsets.byte(selectionEnd)]], this);
  }

  /** @param {PointerEvent} event */
  #pointAtPointer({ clientX, clientY }) {
    const piece = document.elementsFromPoint(clientX, clientY).find((element) => element.hasAttribute("data-at"));
    this.#pointAtToken(Number(piece?.getAttribute("data-at") ?? -1));
  }

  /** @param {number} unit */
  #pointAtToken(unit) {
    const at = this.#tokenFrom(unit);
    const [start, end] = this.#tokens.slice(at, at + 2);
    if (this.#marks.length === 1 && this.#marks[0][0] === start && this.#marks[0][1] === end && start <= unit) return;
    this.#links.point(start <= unit ? [[this.#offsets.byte(start), this.#offsets.byte(end)]] : [], this);
  }

  /** @param {number} unit Gives where in `#tokens` the first token that ends after it is. */
  #tokenFrom(unit) {
    return 3 * bisect(this.#tokens.length / 3, (token) => this.#tokens[3 * token + 1] > unit);
  }

  /** @param {number} unit */
  #lineOf(unit) {
    return bisect(this.#lineStarts.length, (line) => this.#lineStarts[line] > unit) - 1;
  }

  /**
   * @param {Span} span
   * @returns {Span}
   */
  #inUnits([start, end]) {
    return [this.#offsets.unit(start), this.#offsets.unit(end)];
  }
}

/** Converts between the server's UTF-8 offsets and JavaScript's UTF-16 ones. */
class Offsets {
  /** @type {Uint32Array} The unit at each byte, and at the end. */
  #units;

  /** @param {string} text */
  constructor(text) {
    const bytes = new TextEncoder().encode(text);
    this.#units = new Uint32Array(bytes.length + 1);
    for (let at = 0; at < bytes.length; at++) {
      const addsNothing = bytes[at] >> 6 === 0b10 || (bytes[at] === CR && bytes[at + 1] === LF);
      this.#units[at + 1] = this.#units[at] + (addsNothing ? 0 : bytes[at] >= 0xf0 ? 2 : 1);
    }
  }

  /** @param {number} byte */
  unit(byte) {
    return this.#units[Math.min(byte, this.#units.length - 1)];
  }

  /** @param {number} unit */
  byte(unit) {
    return bisect(this.#units.length, (byte) => this.#units[byte] > unit) - 1;
  }
}

/**
 * The first index below `count` that passes `test`, or `count`. All later ones must pass too.
 * @param {number} count
 * @param {(index: number) => boolean} test
 */
function bisect(count, test) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
