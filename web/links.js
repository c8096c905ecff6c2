// Pointing at something in one place marks it everywhere. Things are the same when their source spans are.

/** @import { Span } from "./model.js" */

/** @typedef {{ mark(spans: Span[], reveal: boolean): void }} Linked */

/** The editor and the panes of one source. */
export class Links {
  /** @type {Linked[]} */
  #members = [];
  /** @type {Span[]} What stays marked while nothing is pointed at. */
  #resting = [];

  /** @param {Linked} member */
  join(member) {
    this.#members.push(member);
  }

  /**
   * @param {Span[]} spans None, when the pointer leaves.
   * @param {Linked} [origin] Is not scrolled, since the pointer is on it.
   */
  point(spans, origin) {
    const shown = spans.length > 0 ? spans : this.#resting;
    for (const member of this.#members) member.mark(shown, spans.length > 0 && member !== origin);
  }

  /** @param {Span[]} spans */
  rest(spans) {
    this.#resting = spans;
    this.point(spans);
  }
}

/**
 * How each item relates to what is pointed at. If none is the same or inside it, the smallest around it stands in.
 * @param {(Span[] | undefined)[]} items
 * @param {Span[]} targets
 * @returns {Map<number, "same" | "inside">} By the item's index.
 */
export function relate(items, targets) {
  /** @type {Map<number, "same" | "inside">} */
  const related = new Map();
  if (targets.length === 0) return related;
  if (targets.length > 1) {
    const wanted = new Set(targets.map(String));
    items.forEach((spans, index) => spans?.some((span) => wanted.has(String(span))) && related.set(index, "same"));
    return related;
  }
  const [from, to] = targets[0];
  /** @type {Span | undefined} */
  let around;
  items.forEach((spans, index) => {
    for (const span of spans ?? []) {
      const [start, end] = span;
      if (start === from && end === to) related.set(index, "same");
      else if (from <= start && start < end && end <= to) related.set(index, related.get(index) ?? "inside");
      else if (start <= from && to <= end && (!around || end - start < around[1] - around[0])) around = span;
    }
  });
  if (related.size > 0 || !around) return related;
  return new Map([...relate(items, [around])].filter(([, relation]) => relation === "same"));
}

/**
 * The item to scroll to.
 * @param {Map<number, "same" | "inside">} related
 */
export function leading(related) {
  return ([...related].find(([, relation]) => relation === "same") ?? [...related][0])?.[0];
}
