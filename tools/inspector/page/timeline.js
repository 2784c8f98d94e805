// The timeline's view, and how the pointer and the keyboard move it.

/** @import {Item} from './entries.js' */
/** @import {Stretch} from './lanes.js' */
/** @import {Span} from './timeline-paint.js' */
import { app, onChange, presentUs, shown } from './app.js';
import { oneAtATime } from './ask.js';
import { byId, setText } from './dom.js';
import { clock } from './format.js';
import { visit } from './history.js';
import { MOST_FLAGS, loadFlags, loadLanes } from './lanes.js';
import { inTurn, shownRun, stepBack, stepOn, travel } from './moment.js';
import { PRESENT, go, place } from './place.js';
import { GUTTER, RULER, paint, plotWidth, xOf } from './timeline-paint.js';

const SHORTEST_US = 2000;
const RELOAD_MS = 250;
const SNAP_PIXELS = 7;
/** A recording ends with its last change or flag. Its last states get this share of the run's length, to be seen. */
const RECORDING_TAIL = 0.12;
const MOST_IN_TIP = 5;

const canvas = byId('timeline');
/** @type {?{length: number, end: ?number}} Null shows the whole run. With no end it keeps to the present. */
let zoom = null;
/** @type {?number} The run's end as it was when the pointer came, so that nothing slides away beneath it. */
let heldEnd = null;
const NOTHING = { key: '', subject: '', lanes: /** @type {Stretch[][]} */ ([]), flags: /** @type {Item[]} */ ([]), more: false };
let loaded = NOTHING;
let subject = '';
/** @type {number | undefined} */
let lastMomentUs;

const endUs = () => shownRun()?.endUs ?? presentUs();
const tailUs = () => (app.recording ? Math.max(SHORTEST_US, endUs() - (shownRun()?.started_us ?? endUs())) * RECORDING_TAIL : 0);
const cursorUs = () => app.moment?.timeUs ?? endUs();
const keptUs = () => (shownRun()?.pruned ? app.kept.timeUs : 0);

/** @type {() => Span} */
function bounds() {
  const end = Math.max(heldEnd ?? endUs(), app.moment?.timeUs ?? 0) + tailUs();
  return { start: Math.min(shownRun()?.started_us ?? end, end - SHORTEST_US), end };
}

/** @type {() => Span} */
function view() {
  const whole = bounds();
  const end = zoom?.end ?? whole.end;
  return zoom ? { start: end - zoom.length, end } : whole;
}

const load = oneAtATime(async () => {
  if (!app.live || app.offline || !shownRun()) return;
  const about = { subject, key: JSON.stringify([subject, zoom, heldEnd, app.live.seq, app.notes.version, keptUs()]) };
  if (about.key === loaded.key) return;
  const [start, end] = [Math.max(Math.floor(view().start), keptUs(), shownRun()?.started_us ?? 0), Math.ceil(view().end)];
  const [lanes, flags] = await Promise.all([loadLanes(start, Math.max(start, end)), loadFlags(shown().run, start, end)]);
  loaded = { ...about, lanes, ...flags };
  redraw();
  await new Promise((resolve) => setTimeout(resolve, RELOAD_MS));
});

const content = () => (loaded.subject === subject ? loaded : NOTHING);

let frame = 0;
function redraw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    if (!app.live) return;
    paint({ ...content(), view: view(), keptUs: keptUs(), endUs: endUs() + tailUs(),
      cursorUs: app.moment?.timeUs ?? bounds().end - tailUs() });
    const cut = `Only the latest ${MOST_FLAGS.toLocaleString('en')} flags of a kind are drawn. Zoom in for the others.`;
    setText(byId('timeline-note'), content().more ? cut : '');
  });
}

/** @type {(length: number, end: number) => void} */
function moveTo(length, end) {
  const whole = bounds();
  const kept = Math.min(Math.max(end, whole.start + length), whole.end);
  zoom = length >= whole.end - whole.start ? null : { length, end: kept === whole.end && !app.moment ? null : kept };
  redraw();
  load();
}

/** @type {(factor: number, aroundUs?: number) => void} */
function zoomBy(factor, aroundUs = cursorUs()) {
  const { start, end } = view();
  const length = Math.max(SHORTEST_US, (end - start) * factor);
  const around = Math.min(Math.max(aroundUs, start), end);
  const keepsToPresent = !app.moment && !zoom?.end && around === end;
  moveTo(length, keepsToPresent ? Infinity : around + ((end - around) * length) / (end - start));
}

/** @type {(pixels: number) => void} */
function pan(pixels) {
  const { start, end } = view();
  moveTo(end - start, end + (pixels / plotWidth()) * (end - start));
}

/** Leaves out the idle time between a run's last change or flag and the next run. */
function fitActivity() {
  const last = Math.max(shownRun()?.last_us ?? 0, content().flags.at(-1)?.timeUs ?? 0);
  const start = Math.max(bounds().start, keptUs());
  const length = Math.max(SHORTEST_US, (last - start) * 1.1);
  moveTo(length, start + length);
}

function keepCursorInView() {
  if (!zoom) return;
  const { start, end } = view();
  const isInView = app.moment && cursorUs() >= start && cursorUs() <= end;
  moveTo(zoom.length, isInView ? end : cursorUs() + zoom.length / 2);
}

/** @type {(event: MouseEvent) => number} */
function timeAt(event) {
  const { start, end } = view();
  const share = (event.clientX - canvas.getBoundingClientRect().left - GUTTER) / plotWidth();
  const timeUs = Math.round(start + Math.min(Math.max(share, 0), 1) * (end - start));
  return Math.max(keptUs(), shownRun()?.started_us ?? 0, Math.min(timeUs, endUs()));
}

/** @type {(event: MouseEvent) => Item[]} Nearest first. */
function flagsAt({ offsetX, offsetY }) {
  const span = view();
  /** @type {(flag: Item) => number} */
  const distance = ({ timeUs }) => Math.abs(xOf(span, timeUs) - offsetX);
  const near = offsetY < RULER ? content().flags.filter((flag) => distance(flag) < SNAP_PIXELS) : [];
  return near.sort((a, b) => distance(a) - distance(b));
}

/** @type {(event: MouseEvent) => void} */
function showTip(event) {
  const flags = flagsAt(event);
  const lines = flags.slice(0, MOST_IN_TIP).map(({ timeUs, marker, refusal }) =>
    `${clock(timeUs)} ${marker ? `⚑ ${marker.text}` : `✕ ${refusal?.message}`}`);
  if (flags.length > MOST_IN_TIP) lines.push(`And ${flags.length - MOST_IN_TIP} more.`);
  setText(byId('flag-tip'), lines.join('\n'));
  byId('flag-tip').style.left = `${Math.max(0, Math.min(event.offsetX, canvas.clientWidth - 340))}px`;
}

/** @type {(event: MouseEvent) => void} */
function scrub(event) {
  const [flag] = flagsAt(event);
  if (flag) visit(flag, 'drag');
  else travel({ time: timeAt(event) }, 'drag');
}

/** @type {(event: PointerEvent) => boolean} */
const isOnCursor = (event) => event.offsetY < RULER || Math.abs(event.offsetX - xOf(view(), cursorUs())) < SNAP_PIXELS;

/** @type {?{scrubs: boolean, x: number, moved: boolean}} */
let drag = null;

canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  drag = { scrubs: isOnCursor(event), x: event.clientX, moved: false };
  if (drag.scrubs) scrub(event);
};

canvas.onpointermove = (/** @type {PointerEvent} */ event) => {
  heldEnd ??= endUs();
  showTip(event);
  canvas.style.cursor = (drag?.scrubs ?? isOnCursor(event)) ? 'ew-resize' : 'grab';
  if (!drag || (!drag.moved && Math.abs(event.clientX - drag.x) < 3)) return;
  if (drag.scrubs) scrub(event);
  else pan(drag.x - event.clientX);
  drag = { ...drag, x: event.clientX, moved: true };
};

canvas.onpointerup = (/** @type {PointerEvent} */ event) => {
  if (drag && !drag.moved && !drag.scrubs) scrub(event);
};

canvas.onlostpointercapture = () => {
  drag = null;
};

canvas.onpointerleave = () => {
  heldEnd = null;
  setText(byId('flag-tip'), '');
};

canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX || event.deltaY);
  else zoomBy(Math.exp(event.deltaY / 300), timeAt(event));
}, { passive: false });

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const keys = {
  ArrowLeft: (event) => (event.shiftKey ? pan(-plotWidth() / 5) : stepBack()),
  ArrowRight: (event) => (event.shiftKey ? pan(plotWidth() / 5) : stepOn()),
  Home: () => inTurn(() => travel({ seq: Math.max(shownRun()?.first_seq ?? 1, app.kept.seq) })),
  End: () => inTurn(() => go({ ...PRESENT, run: shown().run === app.live?.run ? '' : String(shown().run) })),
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
byId('zoom-fit').onclick = () => (zoom ? moveTo(Infinity, 0) : fitActivity());
new ResizeObserver(redraw).observe(canvas);

onChange(() => {
  if (place.view !== 'flow') return;
  const now = JSON.stringify([app.epoch, shown().run]);
  if (now !== subject) zoom = heldEnd = null;
  subject = now;
  if (app.moment?.timeUs !== lastMomentUs) keepCursorInView();
  lastMomentUs = app.moment?.timeUs;
  setText(byId('zoom-fit'), zoom ? 'Whole run' : 'Fit changes');
  canvas.ariaValueMin = String(app.kept.seq - 1);
  canvas.ariaValueMax = String(app.live?.seq);
  canvas.ariaValueNow = String(shown().seq);
  canvas.ariaValueText = app.moment ? `${clock(app.moment.timeUs)}, after event ${shown().seq}` : 'the present';
  redraw();
  load();
});
