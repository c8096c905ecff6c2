// A program, played step by step.

import { Links } from "../links.js";
import { Player } from "../player.js";
import { state, update } from "../state.js";
import { field, programCard } from "./parts.js";

/** @import { App, View } from "./parts.js" */

/**
 * @param {App} app
 * @returns {View}
 */
export function steps(app) {
  const links = new Links();
  const { language, editor, element, footer, program } = programCard(app, links);
  footer.prepend(field(app, language === "dragon" ? "dragonLet" : "let", "a=2; b=3").element);
  const player = new Player(links, (step) => update({ step: String(step) }));
  return {
    elements: [player.element, element, player.stage],
    request: () => ({ view: "steps", program: program() }),
    show: ({ sources, trace }) => {
      editor.show(sources[0]);
      player.load(trace, Number.parseInt(state.step) || 0);
    },
  };
}
