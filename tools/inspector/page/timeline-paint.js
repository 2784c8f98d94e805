// Draws the timeline.

/** @import {Stretch} from './lanes.js' */
import { app, short } from './app.js';
import { byId, el } from './dom.js';
import { CHANNELS, clock, day } from './format.js';

export const GUTTER = 92;
export const RULER = 26;
const LANE = 20;
const MARGIN = 14;
const TICKS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5, 108e5,
  216e5, 864e5, 6048e5];

/** @typedef {{start: number, end: number}} Span */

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
    pen.fillText(step >= 864e8 ? day(time) : clock(time, step < 1e6), x + 5, 13);
  }
}

/** @type {(left: number, top: number, width: number) => void} */
function paintBusy(left, top, width) {
  pen.globalAlpha = 0.65;
  for (let x = 0; x < width; x += 3) pen.fillRect(left + x, top, 1.5, LANE - 4);
  pen.globalAlpha = 1;
}

/** @type {(view: Span, lane: Stretch[], index: number, endUs: number) => void} */
function paintLane(view, lane, index, endUs) {
  const channel = CHANNELS[index];
  const top = RULER + index * LANE + 2;
  const [own, text] = [colour('channel', channel), colour('text')];
  pen.fillStyle = own;
  pen.fillText(channel, 12, top + 8.5);
  for (const { start, end, state, busy } of lane) {
    const left = xOf(view, Math.max(start, view.start));
    const width = xOf(view, Math.min(end, endUs, view.end)) - left;
    pen.fillStyle = own;
    if (busy) paintBusy(left, top, width);
    if (!state || width < 0) continue;
    pen.globalAlpha = 0.24;
    pen.fillRect(left, top, Math.max(0, width - 1), LANE - 4);
    pen.globalAlpha = 1;
    pen.fillRect(left, top, width > 4 ? 2 : 1, LANE - 4);
    if (width < 28) continue;
    const name = short(channel, state);
    const fitting = [name, name.slice(name.lastIndexOf('.') + 1), `${name.slice(0, Math.floor(width / 9) - 1)}…`];
    pen.fillStyle = text;
    pen.fillText(fitting.find((label) => pen.measureText(label).width < width - 9) ?? '', left + 6, top + 8.5);
  }
}

/** @type {(view: Span, timeUs: number, style: string, symbol: string) => void} */
function paintNote(view, timeUs, style, symbol) {
  if (timeUs < view.start || timeUs > view.end) return;
  pen.fillStyle = style;
  pen.fillText(symbol, xOf(view, timeUs) - 3, RULER - 3);
}

/** @type {(x: number) => void} */
function paintCursor(x) {
  pen.fillStyle = colour(app.moment ? 'accent' : 'text');
  pen.fillRect(x - 1, 4, 2, canvas.clientHeight);
  pen.beginPath();
  pen.roundRect(x - 5, 2, 10, 16, 4);
  pen.fill();
}

/** @type {(view: Span, lanes: Stretch[][], endUs: number) => void} */
export function paint(view, lanes, endUs) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11.5px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  paintRuler(view);
  CHANNELS.forEach((_, index) => paintLane(view, lanes[index] ?? [], index, endUs));
  const [warn, bad] = [colour('warn'), colour('bad')];
  for (const marker of app.markers) paintNote(view, marker.time_us, warn, '⚑');
  for (const refusal of app.refusals) paintNote(view, refusal.time_us, bad, '✕');
  const cursorUs = app.moment?.timeUs ?? endUs;
  if (cursorUs >= view.start && cursorUs <= view.end) paintCursor(xOf(view, cursorUs));
}
