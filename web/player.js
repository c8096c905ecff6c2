// Plays a trace: forward, back, by itself or along a timeline, and asks the reader to predict what comes next.

import { button, h, relabel } from "./dom.js";
import { scene } from "./stage.js";
import { t } from "./strings.js";

/** @import { Links } from "./links.js" */
/** @import { Item, Quiz, Span, Trace } from "./model.js" */
/** @import { Scene } from "./stage.js" */

/** Milliseconds for a step when playing: some to look, and some more for each character to read. */
const PACE = { look: 600, read: 14 };

/** Letters, since the answers are often numbers. */
const ANSWER_KEYS = ["A", "B", "C", "D"];

export class Player {
  #caption = h("p", { class: "caption", "aria-live": "polite" });
  #quiz = h("div", { class: "quiz", "aria-live": "polite" });
  #phases = h("div", { class: "phases" });
  #counter = h("output", { class: "counter" });
  #timeline = h("input", { type: "range", min: "0", "aria-label": t("timeline") });
  #play = button(t("play"), () => this.#setPlaying(!this.#timer), "play");
  #predict = button(t("predict"), () => this.#togglePredicting());
  /** The panels of the present phase. */
  stage = h("div", { class: "stage" });
  #links;
  #moved;
  /** @type {Trace | null} */
  #trace = null;
  /** @type {Scene[]} */
  #scenes = [];
  /** @type {(Item | undefined)[][]} For each panel. */
  #slots = [];
  /** @type {number[]} The most slots that each panel ever has. */
  #lengths = [];
  /** The last step whose changes are in the slots. */
  #at = -1;
  #timer = 0;
  #score = { right: 0, asked: 0 };

  /**
   * @param {Links} links
   * @param {(step: number) => void} [moved]
   */
  constructor(links, moved) {
    this.#links = links;
    this.#moved = moved;
    const transport = [
      button(t("toFirst"), () => this.#jump(0), "first"),
      button(t("back"), () => this.#jump(this.#at - 1), "back"),
      this.#play,
      button(t("forward"), () => this.#forward(), "forward"),
      button(t("toLast"), () => this.#jump(Infinity), "last"),
    ];
    this.#play.classList.add("primary");
    this.#predict.ariaPressed = "false";
    this.#timeline.addEventListener("input", () => this.#jump(this.#timeline.valueAsNumber));
    const track = h("div", { class: "track" }, this.#phases, this.#timeline);
    const controls = h("div", { class: "transport" }, h("div", {}, ...transport), track, this.#counter, this.#predict);
    this.element = h("section", { class: "card player" }, controls, this.#caption, this.#quiz);
    links.join(this);
    const listener = (/** @type {KeyboardEvent} */ event) =>
      this.element.isConnected ? this.#press(event) : removeEventListener("keydown", listener);
    addEventListener("keydown", listener);
  }

  /**
   * @param {Trace | undefined} trace Without one, what was there fades and stops.
   * @param {number} step
   */
  load(trace, step) {
    this.#setPlaying(false);
    this.#trace = trace?.steps.length ? trace : null;
    for (const part of [this.element, this.stage]) {
      part.classList.toggle("stale", !this.#trace);
      part.inert = !this.#trace;
    }
    if (!this.#trace) return this.#links.rest([]);
    const { panels, phases, steps } = this.#trace;
    this.#scenes = panels.map((panel) => scene(panel, (spans) => this.#links.point(spans, this)));
    this.#slots = panels.map(() => []);
    this.#lengths = panels.map(() => 0);
    for (const { slot } of steps.flatMap((step) => step.changes ?? [])) {
      this.#lengths[slot[0]] = Math.max(this.#lengths[slot[0]], slot[1] + 1);
    }
    this.#at = -1;
    this.#timeline.max = String(steps.length - 1);
    const tabs = phases.map(({ phase, title }) => {
      const tab = button(title, () => this.#jump(steps.findIndex((step) => step.phase === phase)));
      tab.dataset.phase = phase;
      tab.style.flexGrow = String(steps.filter((step) => step.phase === phase).length);
      return tab;
    });
    this.#phases.replaceChildren(...tabs);
    this.#go(step);
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} reveal
   */
  mark(spans, reveal) {
    for (const { element, mark } of this.#scenes) if (element.isConnected) mark(spans, reveal);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { target, key } = event;
    const isTyping =
      target instanceof Element && target.matches("textarea:read-write, select, input:not([type=range])");
    if (!this.#trace || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    const option = this.#quiz.querySelectorAll("button")[ANSWER_KEYS.indexOf(key.toUpperCase())];
    if (key === "ArrowRight") this.#forward();
    else if (key === "ArrowLeft") this.#jump(this.#at - 1);
    else if (key === "Home") this.#jump(0);
    else if (key === "End") this.#jump(Infinity);
    else if (key === " " && !(target instanceof HTMLButtonElement)) this.#setPlaying(!this.#timer);
    else if (option) option.click();
    else return;
    event.preventDefault();
  }

  /** @param {number} step */
  #jump(step) {
    this.#setPlaying(false);
    this.#go(step);
  }

  /** Takes one step, unless there is a question to answer first. Says whether it did. */
  #advance() {
    const next = this.#trace?.steps[this.#at + 1];
    const quiz = this.#predict.ariaPressed === "true" && next?.quiz;
    if (quiz) this.#ask(quiz);
    else if (next) this.#go(this.#at + 1);
    return Boolean(next) && !quiz;
  }

  #forward() {
    this.#setPlaying(false);
    this.#advance();
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const steps = this.#trace?.steps ?? [];
    if (isPlaying && this.#at === steps.length - 1) this.#go(0);
    const tick = () => this.#setPlaying(this.element.isConnected && this.#advance() && this.#at < steps.length - 1);
    if (isPlaying) this.#timer = setTimeout(tick, PACE.look + PACE.read * steps[this.#at].text.length);
    const icon = isPlaying ? "pause" : "play";
    relabel(this.#play, t(icon), icon);
  }

  #togglePredicting() {
    this.#predict.ariaPressed = String(this.#predict.ariaPressed !== "true");
    this.#score = { right: 0, asked: 0 };
    this.#quiz.replaceChildren();
  }

  /** @param {Quiz} quiz */
  #ask({ question, options, answer }) {
    const choose = (/** @type {number} */ chosen) => {
      this.#score.asked++;
      if (chosen === answer) this.#score.right++;
      this.#go(this.#at + 1);
      const verdict = chosen === answer ? [t("correct")] : [t("incorrect"), ...sentence(options[answer])];
      const score = h("small", {}, `${this.#score.right} / ${this.#score.asked}`);
      this.#quiz.replaceChildren(h("p", { class: chosen === answer ? "good" : "bad" }, ...verdict, score));
    };
    const buttons = options.map((option, index) => {
      const choice = button("", () => choose(index));
      choice.append(h("kbd", {}, ANSWER_KEYS[index]), ...sentence(option));
      return choice;
    });
    this.#quiz.replaceChildren(h("p", {}, ...sentence(question)), ...buttons);
  }

  /** @param {number} wanted */
  #go(wanted) {
    if (!this.#trace) return;
    const { steps, panels } = this.#trace;
    const target = Math.max(0, Math.min(wanted, steps.length - 1));
    while (this.#at < target) {
      for (const { slot, new: item } of steps[++this.#at].changes ?? []) this.#slots[slot[0]][slot[1]] = item;
    }
    while (this.#at > target) {
      for (const { slot, old: item } of steps[this.#at--].changes ?? []) this.#slots[slot[0]][slot[1]] = item;
    }

    const { phase, text, span, changes = [], focus = [] } = steps[target];
    const shown = [...panels.keys()].filter((panel) => panels[panel].phases.includes(phase));
    this.#arrange(shown);
    const stressed = [...changes.map(({ slot }) => slot), ...focus];
    for (const panel of shown) {
      this.#scenes[panel].draw(
        this.#slots[panel],
        stressed.filter(([owner]) => owner === panel).map(([, slot]) => slot),
      );
    }
    this.#links.rest(span[0] < span[1] ? [span] : []);
    this.#caption.replaceChildren(...sentence(text));
    this.#quiz.replaceChildren();
    this.#counter.value = `${target + 1} / ${steps.length}`;
    this.#timeline.value = String(target);
    for (const tab of this.#phases.querySelectorAll("button"))
      tab.ariaCurrent = tab.dataset.phase === phase ? "step" : null;
    this.#moved?.(target);
  }

  /** @param {number[]} panels Trees get a column each. The rest share one, where the longest table gets most room. */
  #arrange(panels) {
    const cards = panels.map((panel) => this.#scenes[panel].element);
    if (cards.length === this.stage.querySelectorAll(".card").length && cards.every((card) => card.isConnected)) return;
    const trees = cards.filter((card) => card.dataset.pane === "tree");
    const rest = cards.filter((card) => !trees.includes(card));
    const tables = panels.filter((_, index) => cards[index].dataset.pane === "table");
    const [longest] = tables.sort((a, b) => this.#lengths[b] - this.#lengths[a]);
    cards.forEach((card, index) => card.classList.toggle("longest", panels[index] === longest));
    this.stage.replaceChildren(...trees, ...(rest.length > 0 ? [h("div", { class: "wing" }, ...rest)] : []));
  }
}

/** @param {string} text With code between backticks. */
function sentence(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
