// Draws the timeline.

/** @import {Item} from './entries.js' */
/** @import {Stretch} from './lanes.js' */
import { app, short } from './app.js';
import { byId, el } from './dom.js';
import { clock, day } from './format.js';
import { CHANNELS } from './place.js';

export const GUTTER = 92;
/** The times, and below them the flags. */
export const RULER = 38;
const FLAG_Y = 29;
const LANE = 19;
/** Changes or flags that are nearer than this many pixels cannot be told apart, and are counted instead. */
const NEAR = 3;
const MARGIN = 14;
const TICKS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5, 108e5,
  216e5, 864e5, 6048e5];

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {{view: Span, lanes: Stretch[][], flags: Item[], keptUs: number, endUs: number, cursorUs: number}} Scene
 */

const probe = el('span', { hidden: '' });
document.body.append(probe);

/** @type {(name: string, channel?: string) => string} The style sheet's colour, in the present theme. */
function colour(name, channel = '') {
  probe.dataset.channel = channel;
  probe.style.color = `var(--${name})`;
  return getComputedStyle(probe).color;
}

const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

export const plotWidth = () => Math.max(1, canvas.clientWidth - GUTTER - MARGIN);

/** @type {(view: Span, timeUs: number) => number} */
export const xOf = (view, timeUs) => GUTTER + ((timeUs - view.start) / (view.end - view.start)) * plotWidth();

/** @type {(view: Span) => void} */
function paintRuler(view) {
  const leastMs = ((view.end - view.start) / 1000 / plotWidth()) * 110;
  const step = (TICKS_MS.find((ms) => ms >= leastMs) ?? leastMs) * 1000;
  const [line, dim] = [colour('line'), colour('dim')];
  for (let time = Math.ceil(view.start / step) * step; time <= view.end; time += step) {
    const x = Math.round(xOf(view, time));
    pen.fillStyle = line;
    pen.fillRect(x, 6, 1, canvas.clientHeight);
    pen.fillStyle = dim;
    const label = step >= 864e8 ? day(time) : clock(time, step < 1e6);
    if (x + pen.measureText(label).width < canvas.clientWidth - MARGIN - 10) pen.fillText(label, x + 5, 12);
  }
}

/** @type {(left: number, top: number, width: number) => void} */
function paintBusy(left, top, width) {
  pen.globalAlpha = 0.65;
  for (let x = 0; x < width; x += 3) pen.fillRect(left + x, top, 1.5, LANE - 4);
  pen.globalAlpha = 1;
}

/** @type {(text: string, width: number) => string} As much of its start as fits. */
function fitted(text, width) {
  if (pen.measureText(text).width <= width) return text;
  const letters = [...text];
  for (let count = Math.min(letters.length, Math.floor(width / 5)); count > 1; count--) {
    const part = `${letters.slice(0, count).join('')}…`;
    if (pen.measureText(part).width <= width) return part;
  }
  return '';
}

/** @type {(name: string, width: number) => string} The whole name, its last part, or the start of that. */
function labelOf(name, width) {
  return pen.measureText(name).width <= width ? name : fitted(name.slice(name.lastIndexOf('.') + 1), width);
}

/** @type {(count: number, x: number, top: number, fill: string, ink: string) => number} Returns its width. */
function paintCount(count, x, top, fill, ink) {
  const text = `×${count}`;
  const width = pen.measureText(text).width + 6;
  const left = Math.min(x, canvas.clientWidth - width);
  pen.fillStyle = fill;
  pen.fillRect(left, top, width, LANE - 4);
  pen.fillStyle = ink;
  pen.fillText(text, left + 3, top + 8);
  return width;
}

/** @type {(scene: Scene, index: number) => void} */
function paintLane({ view, lanes, keptUs, endUs }, index) {
  const channel = CHANNELS[index];
  const top = RULER + index * LANE + 2;
  const [own, text, panel] = [colour('channel', channel), colour('text'), colour('panel')];
  pen.fillStyle = own;
  pen.fillText(channel, 12, top + 8);
  /** @type {{x: number, count: number}[]} */
  const heaps = [];
  for (const { start, end, state, busy } of lanes[index] ?? []) {
    if (end < view.start || start > view.end) continue;
    const left = xOf(view, Math.max(start, view.start, keptUs));
    const width = xOf(view, Math.min(end, endUs, view.end)) - left;
    pen.fillStyle = own;
    if (busy) paintBusy(left, top, width);
    if (busy || width < 0) continue;
    const heap = heaps.at(-1);
    if (heap && left - heap.x < NEAR) heap.count++;
    else if (start >= view.start) heaps.push({ x: left, count: 1 });
    if (!state) continue;
    pen.globalAlpha = 0.24;
    pen.fillRect(left, top, Math.max(0, width - 1), LANE - 4);
    pen.globalAlpha = 1;
    pen.fillRect(left, top, width > 4 ? 2 : 1, LANE - 4);
    const count = heaps.at(-1)?.count ?? 1;
    const indent = count > 1 ? pen.measureText(`×${count}`).width + 11 : 6;
    pen.fillStyle = text;
    if (width > 28) pen.fillText(labelOf(short(channel, state), width - indent - 3), left + indent, top + 8);
  }
  let free = -Infinity;
  for (const { x, count } of heaps) if (count > 1 && x >= free) free = x + paintCount(count, x, top, own, panel) + 30;
}

/** @type {(scene: Scene) => void} */
function paintPruned({ view, keptUs }) {
  const width = xOf(view, Math.min(keptUs, view.end)) - GUTTER;
  if (width <= 0) return;
  pen.save();
  pen.beginPath();
  pen.rect(GUTTER, RULER, width, LANE * CHANNELS.length);
  pen.clip();
  pen.beginPath();
  pen.strokeStyle = colour('line');
  for (let x = GUTTER - 160; x < GUTTER + width; x += 9) {
    pen.moveTo(x, RULER + 160);
    pen.lineTo(x + 160, RULER);
  }
  pen.stroke();
  pen.fillStyle = colour('text');
  pen.fillText(fitted('Pruned', width - 4), GUTTER + Math.max(4, width / 2 - 20), RULER + 4 * LANE);
  pen.restore();
}

/** @type {(scene: Scene) => void} */
function paintFlags({ view, flags }) {
  const [warn, bad] = [colour('warn'), colour('bad')];
  const inView = flags.filter(({ timeUs }) => timeUs >= view.start && timeUs <= view.end);
  for (let first = 0, next = 0; first < inView.length; first = next) {
    const x = xOf(view, inView[first].timeUs);
    while (next < inView.length && xOf(view, inView[next].timeUs) - x < 3 * NEAR) next++;
    const heap = inView.slice(first, next);
    const room = (next < inView.length ? xOf(view, inView[next].timeUs) : canvas.clientWidth) - x - 16;
    const marker = heap.find((flag) => flag.marker)?.marker;
    pen.fillStyle = bad;
    if (heap.some((flag) => flag.refusal)) pen.fillText('✕', marker ? x - 12 : x - 3, FLAG_Y);
    pen.fillStyle = marker ? warn : bad;
    if (marker) pen.fillText('⚑', x - 3, FLAG_Y);
    pen.fillText(fitted([heap.length > 1 && `×${heap.length}`, marker?.text].filter(Boolean).join(' '), room), x + 9, FLAG_Y);
  }
}

/** @type {(scene: Scene) => void} Out of view, it is an arrow that points to it. */
function paintCursor({ view, cursorUs }) {
  pen.fillStyle = colour(app.moment ? 'accent' : 'text');
  if (cursorUs < view.start) return pen.fillText('◀', GUTTER - 14, 12);
  if (cursorUs > view.end) return pen.fillText('▶', canvas.clientWidth - MARGIN + 2, 12);
  const x = xOf(view, cursorUs);
  pen.fillRect(x - 1, 4, 2, canvas.clientHeight);
  pen.beginPath();
  pen.roundRect(x - 5, 2, 10, 16, 4);
  pen.fill();
}

/** @type {(scene: Scene) => void} */
export function paint(scene) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11.5px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  paintRuler(scene.view);
  paintPruned(scene);
  CHANNELS.forEach((_, index) => paintLane(scene, index));
  paintCursor(scene);
  paintFlags(scene);
}
