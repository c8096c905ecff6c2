// Making elements. Text only ever enters the page as text nodes and attribute values.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} act
 * @param {keyof typeof ICONS} [icon] Shown in place of the label.
 */
export function button(label, act, icon) {
  const element = h("button", { type: "button" });
  relabel(element, label, icon);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {HTMLButtonElement} element
 * @param {string} label
 * @param {keyof typeof ICONS} [icon]
 */
export function relabel(element, label, icon) {
  if (!icon) return element.replaceChildren(label);
  element.classList.add("icon");
  element.title = element.ariaLabel = label;
  element.replaceChildren(shape("svg", { viewBox: "0 0 16 16" }, shape("path", { d: ICONS[icon] })));
}

/**
 * @param {string} label
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function select(label, choices, chosen, choose) {
  const element = h("select", { "aria-label": label, title: label });
  setChoices(element, choices, chosen);
  element.addEventListener("change", () => choose(element.value));
  return element;
}

/**
 * @param {HTMLSelectElement} element
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 */
export function setChoices(element, choices, chosen) {
  morph(
    element,
    choices.map(([value, label]) => new Option(label, value)),
  );
  element.value = choices.some(([value]) => value === chosen) ? chosen : choices[0]?.[0];
}

/**
 * Makes the children of `parent` like `wanted`, changing only what differs: laying text out again is what is slow.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function morph(parent, wanted) {
  const present = [...parent.childNodes];
  for (const spare of present.splice(wanted.length)) spare.remove();
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof Element && node instanceof Element && isMorphable(old, node)) {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes)
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      morph(old, [...node.childNodes]);
    } else old.replaceWith(node);
  });
}

/**
 * The page's security policy forbids setting a `style` attribute.
 * @param {Element} old
 * @param {Element} node
 */
function isMorphable(old, node) {
  return old.tagName === node.tagName && !node.hasAttribute("style");
}

/**
 * An SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Offers `text` as a file to save.
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

const ICONS = {
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  first: "M4 3v10M12 3 7 8l5 5",
  back: "M10.5 3l-5 5 5 5",
  forward: "M5.5 3l5 5-5 5",
  last: "M12 3v10M4 3l5 5-5 5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  theme: "M13.5 9.5a6 6 0 1 1-7-7 5 5 0 0 0 7 7z",
};
