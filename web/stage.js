// The panels of a trace, each drawn from the slots that the steps so far have filled.

import { h, shape } from "./dom.js";
import { relate } from "./links.js";
import { card } from "./pane.js";
import { Picture } from "./picture.js";
import { Table } from "./table.js";

/** @import { Item, Panel, Span } from "./model.js" */

/**
 * @typedef {object} Scene
 * @property {HTMLElement} element
 * @property {(slots: (Item | undefined)[], stressed: number[]) => void} draw `stressed` slots belong to this step.
 * @property {(spans: Span[], reveal: boolean) => void} mark
 */

/** @typedef {(spans: Span[]) => void} Point */

/** As in `crates/sapwood-draw/src/node.rs`. */
const WIDEST_NOTE = 24;

/**
 * @param {Panel} panel
 * @param {Point} point
 * @returns {Scene}
 */
export function scene(panel, point) {
  const inner = { tree: treeScene, table: tableScene, chips: boxScene, stack: boxScene, grid: boxScene }[panel.view](
    panel,
    point,
  );
  return { ...inner, element: card(panel.view, [h("h2", {}, panel.title)], inner.element) };
}

/** @type {typeof scene} */
function treeScene(panel, point) {
  const picture = new Picture("tree", point);
  // The page has these rules already.
  picture.show(panel.svg?.replace(/<style>[^<]*<\/style>/, "") ?? "");
  const groups = [...picture.element.querySelectorAll("g")];
  /** @type {Element[]} */
  let badges = [];
  return {
    element: picture.element,
    mark: (spans, reveal) => picture.mark(spans, reveal),
    draw(slots, stressed) {
      for (const old of badges) old.remove();
      badges = [];
      for (const group of groups) {
        const { node, parent } = group.dataset;
        const item = slots[Number(node ?? parent)];
        group.classList.toggle("unborn", !item);
        group.classList.toggle("stressed", stressed.includes(Number(node)));
        const note = node && item?.cells.filter(Boolean);
        if (note && note.length > 0) badges.push(badge(group, note, stressed.includes(Number(node))));
      }
      groups[0]?.parentNode?.append(...badges);
      const leader = groups.find((group) => group.classList.contains("stressed"));
      if (leader) picture.reveal(leader);
    },
  };
}

/**
 * A note that hangs from the lower edge of a node, in the room that the layout has left for it.
 * @param {SVGElement} node
 * @param {string[]} note
 * @param {boolean} isNew
 */
function badge(node, note, isNew) {
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) =>
    Number(node.firstElementChild?.getAttribute(name)),
  );
  const lines = note.map((line) => (line.length > WIDEST_NOTE ? `${line.slice(0, WIDEST_NOTE - 1)}…` : line));
  const length = 7.3 * Math.max(...lines.map(columns)) + 12;
  return shape(
    "svg",
    { class: isNew ? "badge new" : "badge", x: x + width / 2, y: y + height - 4 },
    shape("title", {}, note.join("\n")),
    shape("rect", { x: -length / 2, width: length, height: 15 * lines.length + 3, rx: 9 }),
    ...lines.map((line, index) => shape("text", { y: 15 * index + 13, class: "middle" }, line)),
  );
}

/** @type {typeof scene} */
function tableScene(panel, point) {
  const table = new Table(point);
  return {
    element: table.element,
    mark: (spans, reveal) => table.mark(spans, reveal),
    draw(slots, stressed) {
      const filled = slots.flatMap((item, slot) => (item ? [{ ...item, slot }] : []));
      const rows = filled.map(({ cells, span, slot }) => ({
        cells,
        spans: span && [span],
        tone: stressed.includes(slot) ? "current" : undefined,
      }));
      const widest = (/** @type {number} */ column) =>
        rows.reduce((most, row) => Math.max(most, columns(row.cells[column] ?? "")), 0);
      const headings = (panel.columns ?? []).map((heading, column) => ({
        heading,
        width: Math.max(columns(heading), widest(column)),
        style: "",
      }));
      table.show(
        { columns: headings, rows },
        filled.findLastIndex(({ slot }) => stressed.includes(slot)),
      );
    },
  };
}

/**
 * Tokens, a stack or a grid: a box for each slot, which the style sheet arranges.
 * @type {typeof scene}
 */
function boxScene({ view, rows = [], columns: labels = [] }, point) {
  const element = h("div", { class: `boxes as-${view}`, tabindex: "0" });
  element.style.setProperty("--across", String(labels.length));
  element.addEventListener("pointerleave", () => point([]));
  /** @type {{ box: HTMLElement, item?: Item }[]} */
  let drawn = [];
  const make = (/** @type {Item | undefined} */ item) => {
    const [text = "", caption] = item?.cells ?? [];
    const box = h("span", { class: "box" }, text, ...(caption ? [h("small", {}, caption)] : []));
    box.addEventListener("pointerenter", () => point(item?.span ? [item.span] : []));
    return { box, item };
  };
  const label = (/** @type {string} */ text) => h("small", {}, text);
  return {
    element,
    mark(spans) {
      const related = relate(
        drawn.map(({ item }) => item?.span && [item.span]),
        spans,
      );
      drawn.forEach(({ box }, slot) => (box.dataset.relation = related.get(slot) ?? ""));
    },
    draw(slots, stressed) {
      const length = view === "grid" ? rows.length * labels.length : slots.length;
      drawn = Array.from({ length }, (_, slot) =>
        drawn[slot] && drawn[slot].item === slots[slot] ? drawn[slot] : make(slots[slot]),
      );
      drawn.forEach(({ box }, slot) => box.classList.toggle("stressed", stressed.includes(slot)));
      const boxes = drawn.filter(({ item }) => item || view === "grid").map(({ box }) => box);
      const line = (/** @type {string} */ name, /** @type {number} */ row) => [
        label(name),
        ...boxes.slice(row * labels.length, (row + 1) * labels.length),
      ];
      element.replaceChildren(...(view === "grid" ? [...["", ...labels].map(label), ...rows.flatMap(line)] : boxes));
      const leader = drawn[stressed.at(-1) ?? -1]?.box;
      if (leader) element.scrollTop = leader.offsetTop - element.clientHeight / 2;
    },
  };
}

/** @param {string} text Gives its width in a fixed-width font, where a Chinese character takes two columns. */
function columns(text) {
  return text.length + (text.match(/[\u2e80-\ud7a3\uff01-\uff60]/g)?.length ?? 0);
}
