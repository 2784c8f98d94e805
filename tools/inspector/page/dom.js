// Builds the page from nodes. Strings only ever become text nodes, so no tag or source can be markup.

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | null | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(text: string) => HTMLElement} */
export const hint = (text) => el('p', { class: 'hint' }, text);

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(element: Element, text: string) => void} */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const shownKeys = new WeakMap();

/**
 * Rebuilds the element only if `key` changed, which keeps focus and selection.
 * @type {(element: Element, key: unknown, build: () => Child[]) => void}
 */
export function show(element, key, build) {
  const text = JSON.stringify(key);
  if (shownKeys.get(element) === text) return;
  shownKeys.set(element, text);
  element.replaceChildren();
  fill(element, {}, build());
}

/**
 * Fills a picker with [value, label] pairs, keeping its choice if that is still there.
 * @type {(id: string, options: string[][], chosen?: string) => void}
 */
export function setOptions(id, options, chosen = field(id).value) {
  show(byId(id), options, () => options.map(([value, label]) => el('option', { value }, label ?? value)));
  if (field(id).value !== chosen && options.some(([value]) => value === chosen)) field(id).value = chosen;
}

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export const table = (headings, rows) =>
  el('table', {},
    el('thead', {}, el('tr', {}, ...headings.map((heading) => el('th', {}, heading)))),
    el('tbody', {}, ...rows.map((cells) => el('tr', {}, ...cells.map((cell) => el('td', {}, cell))))));
