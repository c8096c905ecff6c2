// The frame of the page, and the loop that keeps the view in step with the settings.

import { button, h, morph } from "./dom.js";
import { load, state, update, visit } from "./state.js";
import { t } from "./strings.js";
import { arrays, types } from "./views/calculators.js";
import { explore } from "./views/explore.js";
import { lessons } from "./views/lessons.js";
import { steps } from "./views/steps.js";
import { compare, literal, rewrite } from "./views/tools.js";

/** @import { Settings } from "./state.js" */
/** @import { App, View } from "./views/parts.js" */

const VIEWS = { explore, steps, compare, rewrite, literal, arrays, types, lessons };

/** @type {{ lang: string, file: { language: "python" | "dragon", text: string } | null }} */
const start = await (await fetch("api/start")).json();
const trouble = h("p", { class: "trouble", role: "alert" });
/** @type {View} */
let view;
let edition = 0;
let isAsking = false;

/** @type {App} */
const app = {
  change(changes) {
    update(changes);
    refresh();
  },
  rebuild(changes) {
    update(changes);
    build();
  },
  go(changes) {
    visit(changes);
    build();
  },
};

addEventListener("popstate", open);
open();

function open() {
  load();
  if (start.file && !location.hash) {
    update({ language: start.file.language, [start.file.language]: start.file.text, let: "" });
  }
  build();
}

function build() {
  const root = document.documentElement;
  const focused = document.activeElement?.getAttribute("data-focus");
  root.lang = (state.lang || start.lang) === "zh" ? "zh-Hans" : "en";
  root.dataset.theme = state.theme;
  const name = /** @type {keyof typeof VIEWS} */ (Object.hasOwn(VIEWS, state.view) ? state.view : "explore");
  document.title = `${t(name)} · Sapwood`;
  view = VIEWS[name](app);
  document.body.replaceChildren(masthead(name), trouble, h("main", { class: name }, ...view.elements));
  for (const control of document.querySelectorAll("[data-focus]")) {
    if (control instanceof HTMLElement && control.dataset.focus === focused) control.focus();
  }
  refresh();
}

/** @param {string} current */
function masthead(current) {
  const tabs = /** @type {(keyof typeof VIEWS)[]} */ (Object.keys(VIEWS)).map((name) => {
    const tab = button(t(name), () => app.go({ view: name }));
    tab.ariaCurrent = name === current ? "page" : null;
    tab.dataset.focus = name;
    return tab;
  });
  const isDark = () => (state.theme ? state.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  const lang = button(t("otherLang"), () => app.rebuild({ lang: currentLang() === "zh" ? "en" : "zh" }));
  lang.dataset.focus = "lang";
  const theme = button(t("theme"), () => setTheme({ theme: isDark() ? "light" : "dark" }), "theme");
  const brand = h("h1", {}, h("img", { src: "logo.svg", alt: "" }), "Sapwood");
  return h("header", { class: "masthead" }, brand, h("nav", {}, ...tabs), h("div", { class: "settings" }, lang, theme));
}

/** @param {Settings} changes */
function setTheme(changes) {
  update(changes);
  document.documentElement.dataset.theme = state.theme;
}

function currentLang() {
  return document.documentElement.lang.slice(0, 2);
}

/** Asks the server about the present settings. One question is out at a time, and only the latest answer is shown. */
async function refresh() {
  edition++;
  if (isAsking) return;
  isAsking = true;
  document.body.ariaBusy = "true";
  for (let asked = -1; asked !== edition;) {
    asked = edition;
    const reply = await ask(view.request?.());
    if (reply && asked === edition) view.show?.(reply);
  }
  isAsking = false;
  document.body.ariaBusy = "false";
}

/**
 * @param {object | undefined} request
 * @returns {Promise<import("./model.js").Reply | undefined>}
 */
async function ask(request) {
  morph(trouble, []);
  if (!request) return;
  const body = JSON.stringify({ lang: currentLang(), ...request }, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  try {
    const response = await fetch("api/view", { method: "POST", headers: { "content-type": "application/json" }, body });
    if (response.ok) return await response.json();
    trouble.append(
      response.status === 413 ? t("tooLarge") : response.status === 503 ? t("tooSlow") : await response.text(),
    );
  } catch {
    trouble.append(t("noServer"));
  }
}
