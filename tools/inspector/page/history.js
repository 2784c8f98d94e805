// The history table: one page of the run, newest first, around the moment.

/** @import {Filter, Item, Kind, Position} from './entries.js' */
import { app, changed, onChange, shown } from './app.js';
import { isPassing, messageOf, oneAtATime } from './ask.js';
import { byId, field, isPointedAt, setEnabled, setOptions, setText, setValue, show } from './dom.js';
import { NEWER, OLDER, compare, noteOf, read } from './entries.js';
import { oneTabStop } from './gestures.js';
import { rowOf } from './history-rows.js';
import { inTurn, travel } from './moment.js';
import { CHANNELS, go, place } from './place.js';

const PAGE = 100;
/** @type {Map<string, Kind[]>} */
const KINDS = new Map([
  ['changes', ['change']], ['markers', ['marker']], ['refusals', ['refusal']], ['notes', ['marker', 'refusal']],
]);

const scroller = byId('history-scroll');
const rows = byId('history-rows');
const renewTabStop = oneTabStop(rows, 'button');

/** `subject` and `version` are those of its loading, and it has all the changes up to `seq` that belong on it. */
const NO_PAGE = { subject: '', version: '', seq: 0, items: /** @type {Item[]} */ ([]), older: false, newer: false, problem: '' };
let page = NO_PAGE;
/** @type {(number | 'latest')[]} The pages that the user has asked for. */
const turns = [];
let placedAt = '';
let isRevealDue = false;

/** @type {() => Filter} */
const filter = () => ({
  kinds: KINDS.get(place.show) ?? ['change', 'marker', 'refusal'], run: shown().run, channel: place.only, search: place.search,
});
const subject = () => JSON.stringify([app.epoch, filter()]);
const version = () => (shown().run === app.live?.run ? `${app.live.seq} ${app.notes.version}` : '');

/** @type {() => ?Position} Of the moment, or null at the present. */
function position() {
  if (!app.moment) return null;
  const { snapshot: { seq }, timeUs } = app.moment;
  const id = Number(place.note.slice(1));
  if (/^[mr]\d+$/.test(place.note)) return { kind: place.note[0] === 'm' ? 'marker' : 'refusal', seq, timeUs, id };
  if (place.seq === '' || place.time !== '') return { kind: 'moment', seq, timeUs, id: 0 };
  return { kind: 'change', seq: Number(place.seq), timeUs, id: Number(place.seq) };
}

/** Rows must not move under someone who is pointing at them, or reading them. */
const isBeingRead = () => isPointedAt(scroller) || scroller.scrollTop > 0 || rows.matches(':has(:focus-visible)');
const isFollowing = () => !app.moment && !page.newer && !isBeingRead();
const hasNewer = () => page.newer || page.version !== version();

/** @type {(at: Position) => boolean} */
function isOnPage(at) {
  const [top, bottom] = [page.items[0], page.items.at(-1)];
  if (!top || !bottom) return !hasNewer();
  return (compare(at, top) <= 0 || !hasNewer()) && (compare(at, bottom) >= 0 || !page.older);
}

/** @typedef {Pick<typeof page, 'items' | 'older' | 'newer'>} Stretch */

/** @type {(isSequel: boolean) => Promise<Stretch>} */
async function latest(isSequel) {
  const { items, more } = await read(filter(), null, OLDER, PAGE, isSequel ? page : undefined);
  return { items, older: more || (isSequel && page.older), newer: false };
}

/** @type {(at: Position) => Promise<Stretch>} */
async function around(at) {
  const justAfter = { ...at, id: at.id + 0.5 };
  const [before, after] = await Promise.all([OLDER, NEWER].map((way) => read(filter(), justAfter, way, PAGE / 2)));
  return { items: [...after.items, ...before.items], older: before.more, newer: after.more };
}

/** @type {(direction: number) => Promise<Stretch>} */
async function beside(direction) {
  const edge = direction === OLDER ? page.items.at(-1) : page.items[0];
  const { items, more } = await read(filter(), edge ?? null, direction, PAGE);
  if (direction === OLDER) return items.length ? { items, older: more, newer: true } : { ...page, older: false };
  return more ? { items, older: true, newer: true } : latest(false);
}

/** @type {() => ?{fetch: () => Promise<Stretch>, isUnasked?: boolean, turn?: number | 'latest'}} What to load now. */
function need() {
  const at = position();
  const isNewPlace = JSON.stringify(at) !== placedAt;
  placedAt = JSON.stringify(at);
  isRevealDue ||= isNewPlace;
  const isPruned = page.items.some(({ change }) => change && change.seq < app.kept.seq) && !isPointedAt(scroller);
  if (subject() !== page.subject || isPruned || (isNewPlace && (at ? !isOnPage(at) : page.newer))) {
    turns.length = 0;
    isRevealDue = true;
    return { fetch: () => (at ? around(at) : latest(false)) };
  }
  const turn = turns.shift();
  if (turn) return { turn, fetch: () => (turn === 'latest' ? latest(false) : beside(turn)) };
  return isFollowing() && hasNewer() ? { isUnasked: true, fetch: () => latest(!page.problem) } : null;
}

const load = oneAtATime(async () => {
  const wanted = app.live && !app.offline && need();
  if (wanted) {
    const about = { subject: subject(), version: version(), seq: app.live?.seq ?? 0 };
    /** @type {typeof page} */
    const fresh = await wanted.fetch().then((stretch) => ({ ...stretch, ...about, problem: '' }),
      (error) => (isPassing(error) ? NO_PAGE : { ...NO_PAGE, ...about, problem: messageOf(error) }));
    if (wanted.isUnasked && (isBeingRead() || fresh === NO_PAGE)) return;
    page = fresh;
  }
  if (!app.live) return;
  render();
  if (wanted && wanted.turn) scroller.scrollTop = wanted.turn === NEWER && page.newer ? scroller.scrollHeight : 0;
  if (isRevealDue) reveal();
  isRevealDue = false;
});

function reveal() {
  const row = rows.querySelector('.here');
  if (!app.moment) scroller.scrollTop = 0;
  if (!row) return;
  const [box, frame] = [row.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const isInSight = box.bottom > frame.top + 28 && box.top < frame.bottom - 4;
  if (!isInSight) scroller.scrollTop += box.top - frame.top - frame.height / 2;
}

function render() {
  const items = page.subject === subject() ? page.items : [];
  show(rows, [page.subject, items.map(({ kind, cursor }) => kind + cursor)], () => items.map(rowOf));
  const at = position();
  const here = at && items.find((item) => compare(item, at) <= 0);
  const endOfMove = at?.kind === 'change' ? { ...at, seq: shown().seq, id: shown().seq } : at;
  items.forEach((item, index) => {
    const row = rows.children[index];
    row.classList.toggle('here', item === here);
    row.classList.toggle('later', endOfMove !== null && compare(item, endOfMove) > 0);
    /** @type {Element} */ (row.querySelector('button')).ariaCurrent = item === here ? 'true' : null;
  });
  renewTabStop();
  setText(byId('history-note'), noteOn(items));
  setEnabled(byId('older'), page.older);
  for (const id of ['newer', 'latest']) setEnabled(byId(id), hasNewer() && !isFollowing());
}

/** @type {(items: Item[]) => string} */
function noteOn(items) {
  if (page.subject !== subject()) return app.offline ? '' : 'Looking…';
  if (page.problem || page.older) return page.problem;
  const isPruned = app.runs.find(({ run }) => run === shown().run)?.pruned;
  if (!items.length) return `Nothing in run ${shown().run} matches.${isPruned ? ' Its start was pruned.' : ''}`;
  return isPruned ? 'What came before was pruned.' : `Run ${shown().run} has nothing earlier.`;
}

/** @type {(item: Item, gesture?: string) => void} */
export function visit(item, gesture) {
  travel({ seq: item.seq, time: item.change ? undefined : item.timeUs, note: noteOf(item) }, gesture);
}

/** @type {(direction: number) => void} To the next row that matches, on this page or not. */
const stepTo = (direction) => inTurn(async () => {
  if (!app.moment && direction === NEWER) return;
  const [item] = (await read(filter(), position(), direction, 1)).items;
  if (item) visit(item, 'step');
});

rows.onclick = (/** @type {MouseEvent} */ { target }) => {
  const row = /** @type {Element} */ (target).closest('tr');
  const isSelecting = getSelection()?.isCollapsed === false && !(target instanceof HTMLButtonElement);
  if (row && !isSelecting) visit(page.items[row.sectionRowIndex]);
};
for (const [id, turn] of /** @type {const} */ ([['older', OLDER], ['newer', NEWER], ['latest', 'latest']])) {
  byId(id).onclick = () => {
    if (!byId(id).ariaDisabled) turns.push(turn);
    load();
  };
}
byId('previous-match').onclick = () => stepTo(OLDER);
byId('next-match').onclick = () => stepTo(NEWER);
byId('filter-channel').oninput = () => go({ only: field('filter-channel').value });
byId('filter-kind').oninput = () => go({ show: field('filter-kind').value });
byId('search').oninput = () => go({ search: field('search').value.trim() }, 'search');
scroller.onpointerleave = changed;

onChange(() => {
  if (place.view !== 'flow') return;
  setOptions('filter-channel', [['', 'All channels'], ...CHANNELS.map((channel) => [channel])], place.only);
  setValue('filter-kind', KINDS.has(place.show) ? place.show : '');
  setValue('search', place.search);
  render();
  load();
});
