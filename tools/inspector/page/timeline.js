// The timeline's view, and how the pointer and the keyboard move it.

/** @import {Span} from './timeline-paint.js' */
import { app, ask, onChange, oneAtATime, presentUs, returnToPresent, shown, shownRun, travel } from './app.js';
import { byId } from './dom.js';
import { clock } from './format.js';
import { loadLanes } from './lanes.js';
import { GUTTER, RULER, paint, plotWidth, xOf } from './timeline-paint.js';

const SHORTEST_US = 2000;
const RELOAD_MS = 250;

const canvas = byId('timeline');
/** @type {?{length: number, end: ?number}} Null shows the whole run. With no end it keeps to the present. */
let zoom = null;
/** @type {import('./lanes.js').Stretch[][]} */
let lanes = [];
let loadedKey = '';
let subject = '';

/** @type {() => Span} */
function bounds() {
  const run = shownRun();
  const end = !run || run.run === app.live?.run ? presentUs() : run.last_us;
  return { start: Math.min(run?.started_us ?? end, end - SHORTEST_US), end };
}

/** @type {() => Span} */
function view() {
  const whole = bounds();
  const end = zoom?.end ?? whole.end;
  return zoom ? { start: end - zoom.length, end } : whole;
}

const load = oneAtATime(async () => {
  const key = JSON.stringify([subject, zoom, app.live?.seq, app.runs.length]);
  if (key === loadedKey || app.offline) return;
  const { start, end } = view();
  lanes = await loadLanes(Math.floor(start), Math.ceil(end));
  loadedKey = key;
  redraw();
  await new Promise((resolve) => setTimeout(resolve, RELOAD_MS));
});

let frame = 0;
function redraw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    paint(view(), lanes, bounds().end);
  });
}

/** @type {(length: number, end: number) => void} */
function moveTo(length, end) {
  const whole = bounds();
  const kept = Math.max(end, whole.start + length);
  zoom = length >= whole.end - whole.start ? null : { length, end: kept >= whole.end ? null : kept };
  redraw();
  load();
}

/** @type {(factor: number, aroundUs?: number) => void} */
function zoomBy(factor, aroundUs = app.moment?.timeUs ?? Infinity) {
  const { start, end } = view();
  const length = Math.max(SHORTEST_US, (end - start) * factor);
  const around = Math.min(Math.max(aroundUs, start), end);
  moveTo(length, aroundUs === Infinity && !zoom?.end ? Infinity : around + ((end - around) * length) / (end - start));
}

/** @type {(pixels: number) => void} */
function pan(pixels) {
  const { start, end } = view();
  moveTo(end - start, end + (pixels / plotWidth()) * (end - start));
}

/** @type {(event: MouseEvent) => number} */
function timeAt(event) {
  const { start, end } = view();
  const share = (event.clientX - canvas.getBoundingClientRect().left - GUTTER) / plotWidth();
  return Math.round(start + Math.min(Math.max(share, 0), 1) * (end - start));
}

/** @type {(event: PointerEvent) => boolean} */
const isOnCursor = (event) =>
  event.offsetY < RULER || Math.abs(event.offsetX - xOf(view(), app.moment?.timeUs ?? bounds().end)) < 7;

/** @type {?{scrubs: boolean, x: number, moved: boolean}} */
let drag = null;

canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
  canvas.setPointerCapture(event.pointerId);
  drag = { scrubs: isOnCursor(event), x: event.clientX, moved: false };
  if (drag.scrubs) travel({ time: timeAt(event) });
};

canvas.onpointermove = (/** @type {PointerEvent} */ event) => {
  canvas.style.cursor = (drag?.scrubs ?? isOnCursor(event)) ? 'ew-resize' : 'grab';
  if (!drag || (!drag.moved && Math.abs(event.clientX - drag.x) < 3)) return;
  if (drag.scrubs) travel({ time: timeAt(event) });
  else pan(drag.x - event.clientX);
  drag = { ...drag, x: event.clientX, moved: true };
};

canvas.onpointerup = (/** @type {PointerEvent} */ event) => {
  if (drag && !drag.moved && !drag.scrubs) travel({ time: timeAt(event) });
};

canvas.onlostpointercapture = () => {
  drag = null;
};

canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX || event.deltaY);
  else zoomBy(Math.exp(event.deltaY / 300), timeAt(event));
}, { passive: false });

/** A moment is always at the end of a parallel batch, so a step back must clear all of it. */
const stepBack = oneAtATime(async () => {
  const [event] = (await ask('history', { before: shown().seq + 1, limit: 1 })).events;
  if (event) travel({ at: (event.batch ?? event.seq) - 1 });
});

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const keys = {
  ArrowLeft: (event) => (event.shiftKey ? pan(-plotWidth() / 5) : stepBack()),
  ArrowRight: (event) => (event.shiftKey ? pan(plotWidth() / 5) : app.moment && travel({ at: shown().seq + 1 })),
  Home: () => travel({ at: shownRun()?.first_seq }),
  End: returnToPresent,
  '+': () => zoomBy(0.5),
  '=': () => zoomBy(0.5),
  '-': () => zoomBy(2),
};

canvas.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key](event);
};

byId('zoom-in').onclick = () => zoomBy(0.5);
byId('zoom-out').onclick = () => zoomBy(2);
byId('zoom-fit').onclick = () => moveTo(Infinity, 0);
new ResizeObserver(redraw).observe(canvas);

onChange(() => {
  const now = JSON.stringify([app.epoch, shownRun()?.run]);
  if (now !== subject) zoom = null;
  subject = now;
  canvas.ariaValueMin = '0';
  canvas.ariaValueMax = String(app.live?.seq);
  canvas.ariaValueNow = String(shown().seq);
  canvas.ariaValueText = app.moment ? `${clock(app.moment.timeUs)}, after event ${shown().seq}` : 'the present';
  redraw();
  load();
});
