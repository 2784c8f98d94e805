// Clicks and keys that several views treat alike.

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };

/**
 * Calls `act` with the part that was clicked, once: not again for a double click, or for a key that is held down.
 * @type {(element: HTMLElement, selector: string, act: (part: HTMLElement) => void) => void}
 */
export function onPress(element, selector, act) {
  /** @type {(event: Event) => ?HTMLElement} */
  const partOf = ({ target }) => /** @type {Element} */ (target).closest(selector);
  element.addEventListener('click', (event) => {
    const part = partOf(event);
    if (part && event.detail < 2) act(part);
  });
  element.addEventListener('keydown', (event) => {
    const part = partOf(event);
    if (!part || !['Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    if (!event.repeat) act(part);
  });
}

/**
 * Makes a list one stop for Tab, inside which the arrows move. Call the result after each change of the list.
 * @type {(list: HTMLElement, selector: string) => () => void}
 */
export function oneTabStop(list, selector) {
  const parts = () => /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
  const renew = () => {
    const all = parts();
    const stop = all.find((part) => part === document.activeElement) ??
      all.find((part) => part.ariaPressed === 'true' || part.ariaCurrent === 'true') ?? all[0];
    for (const part of all) {
      const index = part === stop ? '0' : '-1';
      if (part.getAttribute('tabindex') !== index) part.setAttribute('tabindex', index);
    }
  };
  list.addEventListener('focusin', renew);
  list.addEventListener('keydown', (event) => {
    if (!(event.key in ARROWS) || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const all = parts();
    const index = all.findIndex((part) => part === document.activeElement) + ARROWS[event.key];
    all[Math.min(Math.max(index, 0), all.length - 1)]?.focus();
  });
  return renew;
}
