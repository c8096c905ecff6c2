// The page that `sapwood trace --format html` writes: the player alone, with its trace inside the file.

import { h } from "./dom.js";
import { Editor } from "./editor.js";
import { Links } from "./links.js";
import { card } from "./pane.js";
import { Player } from "./player.js";
import { t } from "./strings.js";

/** @type {Required<import("./model.js").Reply>} */
const { sources, trace } = JSON.parse(document.getElementById("trace")?.textContent ?? "");
const links = new Links();
const editor = new Editor(t("source"), trace.source, links);
const player = new Player(links);
const masthead = h("header", { class: "masthead" }, h("h1", {}, document.title), h("small", {}, t("keysHint")));
const source = card("source", [h("h2", {}, t("source"))], editor.element);
document.body.append(masthead, h("main", { class: "steps" }, player.element, source, player.stage));
editor.show(sources[0]);
player.load(trace, 0);
