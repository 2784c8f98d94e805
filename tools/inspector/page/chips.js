// Where the channel may go from here, and what a condition blocks.

/** @import {Allowed} from './types.js' */
import { app, changed, entryOf, mayChange, onChange, question, short, shown, statesOnShow } from './app.js';
import { change } from './changes.js';
import { byId, el, isPointedAt, setEnabled, setText, show, tail } from './dom.js';
import { isSame, isUnder } from './format.js';
import { onPress, oneTabStop } from './gestures.js';
import { go, place } from './place.js';

const MOST_SHOWN = 200;

const list = byId('allowed');
const renewTabStop = oneTabStop(list, '.chip');
const askAllowed = question('allowed');
/** @type {string[]} The chips' tags, in their order. */
let slots = [];
let subject = '';

/** @type {() => {answer?: Allowed, problem?: string}} */
const asked = () => askAllowed({ channel: place.channel, ...statesOnShow() }, shown().seq);

/** @type {(answer: Allowed) => string[]} */
function targetsOf({ allow, deny, states, blocked = [], from }) {
  /** @type {(tag: string) => boolean} */
  const isUndeclared = (tag) => !isUnder(from, tag) && !deny.some((branch) => isUnder(tag, branch)) &&
    ![...states, ...blocked.map(({ state }) => state)].some((state) => isUnder(state, tag));
  return [...states, ...allow.filter(isUndeclared)];
}

/** @type {(tag: string) => string | undefined} */
export const blockOn = (tag) => asked().answer?.blocked?.find(({ state }) => isSame(state, tag))?.message;

/** @type {(tag: string) => void} Goes there if one change will do, and otherwise shows the way. */
export function choose(tag) {
  const { answer } = asked();
  if (mayChange() && answer && targetsOf(answer).includes(tag)) {
    go({ state: '' });
    change('set', { channel: place.channel, tag, expect: entryOf().state ?? '' });
  } else {
    go({ state: short(place.channel, tag) });
  }
}

/** @type {(answer: Allowed, count: number) => string} */
const summaryOf = ({ terminal, open, deny }, count) => [
  terminal && 'Nothing: this state is terminal.',
  !terminal && !open && count === 0 && 'No set leads anywhere.',
  open && 'No allow list applies.',
  deny.length > 0 && `Never: ${deny.map((tag) => short(place.channel, tag)).join(', ')}.`,
  count > MOST_SHOWN && `And ${count - MOST_SHOWN} more.`,
].filter(Boolean).join(' ');

/** @type {(wanted: string[]) => void} Under the pointer, a chip keeps its place, and new ones come last. */
function arrange(wanted) {
  const focused = document.activeElement?.closest('.chip')?.getAttribute('data-key');
  const kept = slots.filter((tag) => isPointedAt(list) || tag === focused || wanted.includes(tag));
  slots = [...new Set(isPointedAt(list) || focused ? [...kept, ...wanted] : wanted)].slice(0, 2 * MOST_SHOWN);
}

onChange(() => {
  const now = JSON.stringify([place.channel, place.instance, app.moment?.snapshot.seq]);
  if (now !== subject) slots = [];
  subject = now;
  const { answer, problem } = asked();
  const open = answer ? targetsOf(answer) : [];
  const wanted = [...open, ...(answer?.blocked ?? []).map(({ state }) => state)];
  if (answer) arrange(wanted.slice(0, MOST_SHOWN));
  show(list, [slots, subject], () =>
    slots.map((tag) => el('button', { class: 'chip', 'data-key': tag }, tail(short(place.channel, tag)))));
  slots.forEach((tag, index) => {
    const chip = list.children[index];
    setEnabled(chip, wanted.includes(tag));
    chip.classList.toggle('blocked', blockOn(tag) !== undefined);
    chip.firstElementChild?.setAttribute('title', blockOn(tag) ?? short(place.channel, tag));
  });
  renewTabStop();
  setText(byId('allowed-title'), app.moment || app.recording ? 'Allowed then' : 'Allowed now');
  setText(byId('allowed-note'), answer ? summaryOf(answer, wanted.length) : (problem ?? ''));
});

onPress(list, '.chip', (chip) => {
  if (!chip.ariaDisabled) choose(chip.dataset.key ?? '');
});
list.onpointerleave = changed;
