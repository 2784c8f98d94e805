// The history table: one page of changes, newest first, with the markers and refusals among them.

/** @import {Change, Marker, Refusal} from './types.js' */
import { app, ask, changed, messageOf, onChange, oneAtATime, rootOf, short, shown, travel } from './app.js';
import { byId, el, field, setOptions, setText, show } from './dom.js';
import { CHANNELS, clock, isUnder } from './format.js';

const PAGE = 100;

/** What the table holds: the events of `key`'s filter up to the seq `upTo`. */
let page = { key: '', upTo: 0, events: /** @type {Change[]} */ ([]), more: false, problem: '' };
/** The last seq of an older page that the user asked for, or 0. */
let olderUpTo = 0;
let lastChannel = '';

const filter = () => ({
  channel: field('filter-channel').value,
  state: field('filter-state').value.trim(),
  source: field('filter-source').value.trim(),
  run: app.run,
});

/** @type {(channel: ?string, state: string) => string} */
const branchOf = (channel, state) =>
  CHANNELS.some((each) => isUnder(state, rootOf(each))) ? state : `${rootOf(channel)}.${state}`;

/** @type {(after: number, upTo: number) => Promise<{events: Change[], more: boolean}>} */
async function fetchEvents(after, upTo) {
  const { channel, state, source, run } = filter();
  // A short state means a different tag in each channel.
  const channels = channel ? [channel] : state ? CHANNELS : [null];
  const pages = await Promise.all(channels.map((each) => ask('history', {
    channel: each, under: state ? branchOf(each, state) : null, source, run, after, before: upTo + 1, limit: PAGE,
  })));
  return { events: pages.flatMap(({ events }) => events), more: pages.some(({ more }) => more) };
}

/** Rows must not move under someone who is reading or pointing at them. */
const isBeingRead = () =>
  byId('history-scroll').scrollTop > 0 || byId('history-rows').matches(':has(:focus-visible)');

const load = oneAtATime(async () => {
  const key = JSON.stringify([filter(), app.epoch, olderUpTo, app.moment?.snapshot.seq]);
  const upTo = olderUpTo || shown().seq;
  const same = key === page.key;
  if (same && (upTo === page.upTo || isBeingRead())) return;
  const kept = same && !page.problem ? page : { upTo: 0, events: [], more: false };
  try {
    const fetched = await fetchEvents(kept.upTo, upTo);
    const events = [...fetched.events, ...kept.events].sort((a, b) => b.seq - a.seq);
    const more = fetched.more || kept.more || events.length > PAGE;
    page = { key, upTo, events: events.slice(0, PAGE), more, problem: '' };
  } catch (error) {
    page = { key, upTo, events: same ? page.events : [], more: false, problem: messageOf(error) };
  }
  render();
});

/**
 * @type {(kind: string, item: {seq: number, time_us: number, source?: ?string}, channel: ?string,
 *   ...what: import('./dom.js').Child[]) => HTMLElement}
 */
function row(kind, item, channel, ...what) {
  const time = el('button', { title: 'Show this moment' }, clock(item.time_us));
  time.onclick = () => travel(kind === 'change' ? { at: item.seq } : { time: item.time_us });
  return el('tr', { class: kind, 'data-channel': channel },
    el('td', {}, time), el('td', { class: 'name' }, channel), el('td', {}, ...what),
    el('td', { class: 'dim' }, item.source), el('td', { class: 'number dim' }, kind === 'change' && String(item.seq)));
}

/** @type {(event: Change) => HTMLElement} */
function changeRow(event) {
  const notes = [
    event.kind !== 'set' && event.kind,
    event.batch && event.kind !== 'initial' && 'batch',
    event.replayed && 'replayed',
    event.frame !== undefined && `frame ${event.frame}`,
  ];
  return row('change', event, event.channel,
    el('span', { class: 'dim' }, `${short(event.channel, event.from)} → `), short(event.channel, event.to),
    ...notes.map((note) => (note ? el('span', { class: 'tag' }, note) : null)));
}

/** @type {(refusal: Refusal) => HTMLElement} */
const refusalRow = (refusal) =>
  row('refusal', refusal, refusal.channel, el('b', { class: 'bad' }, '✕ Refused '), refusal.message,
    el('span', { class: 'tag' }, refusal.reason ?? refusal.code),
    (refusal.count ?? 1) > 1 ? el('span', { class: 'tag' }, `${refusal.count} times`) : null);

/** @type {(marker: Marker) => HTMLElement} */
const markerRow = (marker) => row('marker', marker, null, el('b', { class: 'warn' }, '⚑ Marker '), marker.text);

function render() {
  const { channel, state, source, run } = filter();
  const lowest = page.more ? (page.events.at(-1)?.seq ?? 0) : 0;
  /** @type {(note: Marker | Refusal) => boolean} */
  const isOnPage = (note) => note.seq >= lowest && note.seq <= page.upTo && (!run || note.run === run) &&
    (!source || note.source === source) && note.time_us <= (app.moment?.timeUs ?? Infinity);
  const markers = field('filter-markers').checked ? app.markers.filter(isOnPage).slice(-PAGE) : [];
  const refusals = app.refusals.filter((refusal) => field('filter-refusals').checked && isOnPage(refusal) &&
    (!channel || refusal.channel === channel) &&
    (!state || [refusal.from, refusal.to].some((tag) => isUnder(tag, branchOf(refusal.channel, state)))));
  const key = [page.key, page.events[0]?.seq, markers.map(({ id }) => id), refusals.map(({ number }) => number)];
  show(byId('history-rows'), key, () => [
    ...page.events.map((event) => ({ place: event.seq, time: event.time_us, node: changeRow(event) })),
    ...markers.map((marker) => ({ place: marker.seq + 0.5, time: marker.time_us, node: markerRow(marker) })),
    ...refusals.map((each) => ({ place: each.seq + 0.5, time: each.time_us, node: refusalRow(each) })),
  ].sort((a, b) => b.place - a.place || b.time - a.time).map(({ node }) => node));
  setText(byId('history-note'), page.problem || (page.events.length ? '' : 'No change matches.'));
  byId('older').hidden = !page.more;
  byId('latest').hidden = !olderUpTo && (page.upTo === shown().seq || !isBeingRead());
}

/** @type {(upTo: number) => void} */
function turnTo(upTo) {
  olderUpTo = upTo;
  byId('history-scroll').scrollTop = 0;
  changed();
}

setOptions('filter-channel', [['', 'All channels'], ...CHANNELS.map((channel) => [channel])]);
for (const name of ['channel', 'state', 'source', 'markers', 'refusals']) byId(`filter-${name}`).oninput = () => turnTo(0);
byId('older').onclick = () => turnTo((page.events.at(-1)?.seq ?? 1) - 1);
byId('latest').onclick = () => turnTo(0);

let lastView = '';
onChange(() => {
  if (app.channel !== lastChannel) field('filter-channel').value = lastChannel = app.channel;
  const view = JSON.stringify([app.channel, app.epoch, app.run, app.moment?.snapshot.seq]);
  if (view !== lastView) olderUpTo = 0;
  lastView = view;
  load();
  render();
});
