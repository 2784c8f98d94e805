// The rows of the history table.

/** @import {Change, Marker, Refusal} from './types.js' */
/** @import {Item} from './entries.js' */
/** @import {Child} from './dom.js' */
import { short } from './app.js';
import { el } from './dom.js';
import { clock, dataText } from './format.js';
import { causeOf } from './words.js';

/** @type {(notes: (string | false | 0 | undefined)[]) => Child[]} */
const tags = (notes) => notes.flatMap((note) => (note ? [' ', el('span', { class: 'tag' }, note)] : []));

/** @type {(event: Change) => Child[]} */
function changeWords(event) {
  const how = causeOf(event) || event.via || (event.kind !== 'set' && event.kind);
  return [
    el('span', { class: 'dim' }, `${short(event.channel, event.from)} → `), short(event.channel, event.to),
    ...tags([
      how,
      !how && event.batch && event.batch !== event.seq && `with ${event.batch}`,
      event.data && dataText(event.data),
      event.replayed && 'replayed',
      event.frame !== undefined && `frame ${event.frame}`,
    ]),
  ];
}

/** @type {(refusal: Refusal) => Child[]} */
const refusalWords = ({ message, reason, code, count = 1, first_time_us: firstUs = 0 }) => [
  el('b', { class: 'bad' }, '✕ Refused '), message,
  ...tags([reason ?? code, count > 1 && `${count} times since ${clock(firstUs, false)}`]),
];

/** @type {(marker: Marker) => Child[]} */
const markerWords = ({ text }) => [el('b', { class: 'warn' }, '⚑ Marker '), text];

/** @type {(item: Item) => HTMLElement} */
export function rowOf({ kind, id, seq, timeUs, change, marker, refusal }) {
  const channel = (change ?? refusal)?.channel;
  const words = [change && changeWords(change), marker && markerWords(marker), refusal && refusalWords(refusal)];
  return el('tr', { class: kind, 'data-channel': channel },
    el('td', {}, el('button', { title: 'Show this moment', 'data-key': kind + id }, clock(timeUs))),
    el('td', { class: 'name' }, channel),
    el('td', {}, ...words.flat()),
    el('td', { class: 'dim' }, (change ?? marker ?? refusal)?.source),
    el('td', { class: 'number dim' }, change && String(seq)));
}
