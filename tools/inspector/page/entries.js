// A run's changes, markers and refusals as one list, which can be read both ways from any position.

/** @import {Change, Marker, Refusal} from './types.js' */
/** @import {Params} from './ask.js' */
import { ask } from './ask.js';

/**
 * @typedef {'change' | 'marker' | 'refusal'} Kind
 * @typedef {{kind: Kind | 'moment', seq: number, timeUs: number, id: number}} Position
 * @typedef {Position & {cursor: number, change?: Change, marker?: Marker, refusal?: Refusal}} Item
 * @typedef {{kinds: Kind[], run: number, channel: string, search: string}} Filter
 */

export const [OLDER, NEWER] = [-1, 1];
const RANKS = ['change', 'marker', 'refusal', 'moment'];

/** @type {(a: Position, b: Position) => number} Below zero if `a` came first. */
export const compare = (a, b) =>
  a.seq - b.seq || a.timeUs - b.timeUs || RANKS.indexOf(a.kind) - RANKS.indexOf(b.kind) || a.id - b.id;

/** @type {(item: Position) => string} As the place's `note`; empty for a change. */
export const noteOf = ({ kind, id }) => (kind === 'change' ? '' : kind[0] + id);

/** @type {(marker: Marker) => Item} */
export const markerItem = (marker) =>
  ({ kind: 'marker', seq: marker.seq, timeUs: marker.time_us, id: marker.id, cursor: marker.id, marker });

/** @type {(refusal: Refusal) => Item} */
export const refusalItem = (refusal) => ({
  kind: 'refusal', seq: refusal.seq, timeUs: refusal.time_us, id: refusal.id ?? refusal.number, cursor: refusal.number, refusal,
});

/** @type {(change: Change) => Item} */
const changeItem = (change) =>
  ({ kind: 'change', seq: change.seq, timeUs: change.time_us, id: change.seq, cursor: change.seq, change });

/** @type {(kind: Kind, params: Params, direction: number) => Promise<{items: Item[], more: boolean}>} Oldest first. */
async function fetchPage(kind, params, direction) {
  const newest = direction === OLDER ? 1 : 0;
  if (kind === 'marker') {
    const { markers, more } = await ask('markers', { ...params, newest, channel: null });
    return { items: markers.map(markerItem), more };
  }
  if (kind === 'refusal') {
    const { refusals, more } = await ask('refusals', { ...params, newest });
    return { items: refusals.map(refusalItem), more };
  }
  const { events, more } = await ask('history', { ...params, oldest: newest ? null : 1, explain: 1 });
  return { items: events.map(changeItem), more };
}

/** @type {(kind: Kind, from: ?Position, direction: number) => Params} It takes in what ties with the position. */
function roughBound(kind, from, direction) {
  if (!from) return {};
  if (kind === 'change') return direction === OLDER ? { before: from.seq + 1 } : { after: from.seq };
  return direction === OLDER ? { before_time_us: from.timeUs + 1 } : { after_time_us: from.timeUs - 1 };
}

/** @type {(kind: Kind, params: Params, from: ?Position, direction: number, count: number) => Promise<Item[]>} */
async function readKind(kind, params, from, direction, count) {
  /** @type {Item[]} */
  const found = [];
  let bound = roughBound(kind, from, direction);
  for (;;) {
    const { items, more } = await fetchPage(kind, { ...params, ...bound, limit: count + 1 }, direction);
    if (direction === OLDER) items.reverse();
    found.push(...items.filter((item) => !from || compare(item, from) * direction > 0));
    if (!more || found.length >= count) return found;
    bound = { [direction === OLDER ? 'before' : 'after']: items.at(-1)?.cursor };
  }
}

/**
 * The `count` items next to a position, or with none, at that end of the run. They come newest first. `known` holds
 * the changes up to a seq, so that a long search is not made again.
 * @type {(filter: Filter, from: ?Position, direction: number, count: number, known?: {seq: number, items: Item[]})
 *   => Promise<{items: Item[], more: boolean}>}
 */
export async function read({ kinds, run, channel, search }, from, direction, count, known) {
  const params = { run, channel: channel || null, search: search || null };
  const lists = await Promise.all(kinds.map((kind) =>
    readKind(kind, kind === 'change' ? { ...params, after: known?.seq } : params, from, direction, count + 1)));
  const earlier = known?.items.filter(({ kind, seq }) => kind === 'change' && seq <= known.seq) ?? [];
  const nearestFirst = [...lists.flat(), ...earlier].sort((a, b) => compare(a, b) * direction);
  return { items: nearestFirst.slice(0, count).sort((a, b) => compare(b, a)), more: nearestFirst.length > count };
}
