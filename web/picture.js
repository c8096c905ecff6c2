// A picture that the server drew, with zooming, panning, pointing and saving.

import { button, download, h, morph } from "./dom.js";
import { leading, relate } from "./links.js";
import { t } from "./strings.js";

/** @import { Span } from "./model.js" */

/** Fitting stops where text would be too small to read, or needlessly large. */
const FITTED = { least: 0.7, most: 1.3 };
/** A little more than the padding that `panes.css` leaves under a picture. */
const TOOLS_HEIGHT = 36;
const ZOOMED = { least: 0.05, most: 4 };

export class Picture {
  #canvas = h("div", { class: "canvas", tabindex: "0", role: "group", "aria-label": t("picture") });
  /** @type {SVGSVGElement | null} */
  #svg = null;
  #markup = "";
  /** @type {SVGElement[]} What can be pointed at or picked. */
  #items = [];
  /** @type {(Span[] | undefined)[]} */
  #spans = [];
  /** @type {Element[]} */
  #marked = [];
  #cursor = -1;
  /** @type {number | null} `null` fits the picture to the pane. */
  #zoom = null;
  #scale = 1;
  /** @type {string | undefined} The node that was just folded or unfolded, to keep in sight. */
  #folded;
  /** Kept, since measuring the pane would lay the page out. */
  #room = new DOMRectReadOnly();

  /**
   * @param {string} name For the saved file.
   * @param {(spans: Span[]) => void} point
   * @param {(data: DOMStringMap) => void} [pick] Given the `data-` attributes of what was clicked.
   */
  constructor(name, point, pick) {
    const canvas = this.#canvas;
    const tools = [
      button(t("zoomOut"), () => this.#zoomTo(this.#scale / 1.25), "minus"),
      button(t("zoomIn"), () => this.#zoomTo(this.#scale * 1.25), "plus"),
      button(t("fit"), () => this.#zoomTo(this.#wholeScale()), "fit"),
      button(t("saveSvg"), () => this.#save(name), "download"),
    ];
    this.element = h("div", { class: "picture" }, canvas, h("div", { class: "tools" }, ...tools));
    const moveTo = (/** @type {number} */ item) => {
      this.#items[this.#cursor]?.classList.remove("cursor");
      this.#items[item]?.classList.add("cursor");
      this.#cursor = item;
      point(this.#spans[item] ?? []);
    };
    const itemAt = (/** @type {Event} */ { target }) => {
      const group = target instanceof Element && target.closest("g");
      return group ? this.#items.indexOf(group) : -1;
    };
    const choose = (/** @type {number} */ item) => {
      const { dataset } = this.#items[item];
      if (dataset.fold) this.#folded = dataset.node;
      pick?.(dataset);
    };
    let dragged = 0;
    canvas.addEventListener("pointerover", (event) => moveTo(itemAt(event)));
    canvas.addEventListener("pointerleave", () => moveTo(-1));
    canvas.addEventListener("pointerdown", () => (dragged = 0));
    canvas.addEventListener("pointermove", ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse") return;
      dragged += Math.hypot(movementX, movementY);
      canvas.scrollBy(-movementX, -movementY);
    });
    canvas.addEventListener("click", (event) => itemAt(event) >= 0 && dragged < 5 && choose(itemAt(event)));
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoomTo(this.#scale * 1.002 ** -event.deltaY);
    });
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
      if (step && this.#items.length > 0) {
        moveTo(Math.max(0, Math.min(this.#cursor + step, this.#items.length - 1)));
        this.reveal(this.#items[this.#cursor]);
      } else if (factor && !event.ctrlKey && !event.metaKey) this.#zoomTo(this.#scale * factor);
      else if (event.key === "Enter" && this.#items[this.#cursor]) choose(this.#cursor);
      else return;
      event.preventDefault();
    });
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect;
      this.#resize();
    }).observe(this.element);
  }

  /** @param {string} markup An `svg` element from the server, which has escaped all text in it. */
  show(markup) {
    if (markup === this.#markup) return;
    const parsed = h("template");
    parsed.innerHTML = markup;
    this.#markup = markup;
    morph(this.#canvas, [...parsed.content.children]);
    this.#svg = this.#canvas.querySelector("svg");
    this.#items = [...this.#canvas.querySelectorAll("g")].filter((group) => !group.dataset.parent);
    this.#spans = this.#items.map(({ dataset: { span } }) =>
      span ? [/** @type {Span} */ (span.split(" ").map(Number))] : undefined,
    );
    this.#resize();
    if (this.#folded) {
      this.#cursor = this.#items.findIndex(({ dataset }) => dataset.node === this.#folded);
      if (this.#cursor >= 0) this.reveal(this.#items[this.#cursor]);
      this.#folded = undefined;
    }
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} reveal
   */
  mark(spans, reveal) {
    for (const item of this.#marked) item.classList.remove("same", "inside");
    const related = relate(this.#spans, spans);
    for (const [index, relation] of related) this.#items[index].classList.add(relation);
    this.#marked = [...related.keys()].map((index) => this.#items[index]);
    if (reveal && related.size > 0) this.reveal(this.#items[leading(related)]);
  }

  /** @param {Element} item Scrolls this pane alone, never the page. */
  reveal(item) {
    const [box, frame] = [item.getBoundingClientRect(), this.#canvas.getBoundingClientRect()];
    const across =
      box.left < frame.left || box.right > frame.right ? box.x + box.width / 2 - frame.x - frame.width / 2 : 0;
    const down =
      box.top < frame.top || box.bottom > frame.bottom ? box.y + box.height / 2 - frame.y - frame.height / 2 : 0;
    this.#canvas.scrollBy(across, down);
  }

  #wholeScale() {
    const { width, height } = this.#svg?.viewBox.baseVal ?? { width: 1, height: 1 };
    return Math.min((this.#room.width - 4) / width, (this.#room.height - TOOLS_HEIGHT) / height, FITTED.most);
  }

  /** @param {number} zoom The middle of the pane stays where it is. */
  #zoomTo(zoom) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#canvas;
    const before = this.#scale;
    this.#zoom = Math.max(ZOOMED.least, Math.min(zoom, ZOOMED.most));
    this.#resize();
    const moved = (/** @type {number} */ start, /** @type {number} */ size) =>
      ((start + size / 2) * this.#scale) / before - size / 2;
    this.#canvas.scrollTo(moved(scrollLeft, clientWidth), moved(scrollTop, clientHeight));
  }

  #resize() {
    if (!this.#svg) return;
    const { width, height } = this.#svg.viewBox.baseVal;
    this.#scale = this.#zoom ?? Math.max(this.#wholeScale(), FITTED.least);
    this.#svg.style.width = `${width * this.#scale}px`;
    this.#svg.style.height = `${height * this.#scale}px`;
  }

  /** @param {string} name */
  #save(name) {
    // The file is for use away from the page, so it takes the rules for pictures with it.
    const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText);
    const style = rules.filter((rule) => rule.startsWith(".sapwood")).join("\n");
    download(`${name}.svg`, "image/svg+xml", this.#markup.replace(">", `><style>${style}</style>`));
  }
}
