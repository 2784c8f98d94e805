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

/** @type {(text: string) => HTMLElement} A name that gives up its start, and not its end, where it does not fit. */
export const tail = (text) => el('span', { class: 'tail', title: text }, el('bdi', {}, text));

/** @type {(text: string) => Child[]} Lets a line end after a tag's dots, and not inside its words. */
export const breakable = (text) => text.split(/(?<=\.)(?=\p{L})/u).flatMap((part) => [part, el('wbr')]);

/** @type {(element: Element, isEnabled: boolean) => void} Unlike `disabled`, this lets it keep the focus. */
export function setEnabled(element, isEnabled) {
  element.ariaDisabled = isEnabled ? null : 'true';
}

/** @type {(id: string, value: string) => void} Unless that would take back what is being typed. */
export function setValue(id, value) {
  if (field(id).value.trim() !== value) field(id).value = value;
}

/** @type {(element: Element) => boolean} Then what is in it must stay where it is. */
export const isPointedAt = (element) => element.matches(':hover');

/** @type {WeakMap<Element, string>} */
const shownKeys = new WeakMap();

/**
 * Rebuilds the element only if `key` changed. The focus goes to the new part with the same `data-key`, or else to the
 * nearest thing around that can take it.
 * @type {(element: Element, key: unknown, build: () => Child[]) => void}
 */
export function show(element, key, build) {
  const text = JSON.stringify(key);
  if (shownKeys.get(element) === text) return;
  shownKeys.set(element, text);
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren();
  fill(element, {}, build());
  if (!focused || focused === element) return;
  const heir = element.querySelector(`[data-key="${CSS.escape(focused.getAttribute('data-key') ?? '')}"]`);
  /** @type {?HTMLElement} */ (heir ?? element.closest('[tabindex]'))?.focus({ preventScroll: true });
}

/**
 * Fills a picker with [value, label] pairs. A choice that is not among them is added, so that it is never misread.
 * @type {(id: string, options: string[][], chosen: string) => void}
 */
export function setOptions(id, options, chosen) {
  const all = options.some(([value]) => value === chosen) ? options : [[chosen], ...options];
  show(byId(id), all, () => all.map(([value, label]) => el('option', { value }, label ?? value)));
  if (field(id).value !== chosen) field(id).value = chosen;
}

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export const table = (headings, rows) =>
  el('table', {},
    el('thead', {}, el('tr', {}, ...headings.map((heading) => el('th', {}, heading)))),
    el('tbody', {}, ...rows.map((cells) => el('tr', {}, ...cells.map((cell) => el('td', {}, cell))))));
