// Which part of the graph's picture is in sight: zooming, dragging and fitting.

/** @import {Area} from './graph-paint.js' */
import { byId } from './dom.js';

const [SMALLEST, READABLE, LARGEST_FIT, LARGEST] = [0.03, 0.8, 1.25, 4];
const MARGIN = 12;
const DRAG_PIXELS = 4;

const frame = byId('graph-frame');
/** The picture's point at the frame's middle, and its scale. */
let camera = { x: 0, y: 0, scale: 1 };
/** @type {Area} */
let whole = { x: 0, y: 0, width: 1, height: 1 };
/** @type {?{x: number, y: number, moved: boolean}} */
let drag = null;
let hasDragged = false;

/** @type {(to: Partial<typeof camera>) => void} */
function move(to) {
  camera = { ...camera, ...to };
  const { x, y, scale } = camera;
  byId('graph-shapes').setAttribute('transform',
    `translate(${frame.clientWidth / 2 - x * scale} ${frame.clientHeight / 2 - y * scale}) scale(${scale})`);
}

const fittingScale = () => Math.max(SMALLEST, Math.min(LARGEST_FIT,
  (frame.clientWidth - 2 * MARGIN) / whole.width, (frame.clientHeight - 2 * MARGIN) / whole.height));

function fit() {
  move({ x: whole.x + whole.width / 2, y: whole.y + whole.height / 2, scale: fittingScale() });
}

/** @type {(middle: number, start: number, size: number, room: number) => number} Shows no void that it need not. */
function within(middle, start, size, room) {
  const half = (room / 2 - MARGIN) / camera.scale;
  return size <= 2 * half ? start + size / 2 : Math.min(Math.max(middle, start + half), start + size - half);
}

/** @type {(shape: SVGGraphicsElement) => void} */
function centreOn(shape) {
  const { x, y, width, height } = shape.getBBox();
  move({
    x: within(x + width / 2, whole.x, whole.width, frame.clientWidth),
    y: within(y + height / 2, whole.y, whole.height, frame.clientHeight),
  });
}

/** @type {(area: Area, shape: ?SVGGraphicsElement) => void} All of it if that can be read, else the part with the shape. */
export function frameOn(area, shape) {
  whole = area;
  fit();
  if (!shape || camera.scale >= READABLE) return;
  move({ scale: READABLE });
  centreOn(shape);
}

/** @type {(shape: SVGGraphicsElement) => void} */
export function bringIntoSight(shape) {
  const [box, room] = [shape.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (box.left < room.left || box.right > room.right || box.top < room.top || box.bottom > room.bottom) centreOn(shape);
}

/** @type {(factor: number, dx?: number, dy?: number) => void} Around a point so many pixels from the middle. */
function zoomBy(factor, dx = 0, dy = 0) {
  const scale = Math.min(LARGEST, Math.max(SMALLEST, camera.scale * factor));
  const shift = 1 / camera.scale - 1 / scale;
  move({ x: camera.x + dx * shift, y: camera.y + dy * shift, scale });
}

/** @type {(dx: number, dy: number) => void} */
const panBy = (dx, dy) => move({ x: camera.x + dx / camera.scale, y: camera.y + dy / camera.scale });

frame.addEventListener('wheel', (event) => {
  event.preventDefault();
  const { left, top, width, height } = frame.getBoundingClientRect();
  zoomBy(Math.exp(-event.deltaY / 500), event.clientX - left - width / 2, event.clientY - top - height / 2);
}, { passive: false });

frame.onpointerdown = (/** @type {PointerEvent} */ { clientX: x, clientY: y }) => {
  drag = { x, y, moved: false };
  hasDragged = false;
};
frame.onpointermove = (/** @type {PointerEvent} */ { clientX: x, clientY: y, pointerId, buttons }) => {
  if (!buttons) drag = null;
  if (!drag || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < DRAG_PIXELS)) return;
  frame.setPointerCapture(pointerId);
  panBy(drag.x - x, drag.y - y);
  drag = { x, y, moved: true };
  hasDragged = true;
};
// A drag that ends on a state does not choose it.
frame.addEventListener('click', (event) => {
  if (hasDragged) event.stopImmediatePropagation();
  hasDragged = false;
}, { capture: true });

/** @type {Record<string, number[]>} */
const PANS = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };

frame.onkeydown = (/** @type {KeyboardEvent} */ { key, shiftKey, ctrlKey, metaKey }) => {
  if (ctrlKey || metaKey) return;
  if (key === '+' || key === '=') zoomBy(1.4);
  if (key === '-') zoomBy(1 / 1.4);
  if (shiftKey && key in PANS) panBy(PANS[key][0], PANS[key][1]);
};
byId('graph-in').onclick = () => zoomBy(1.4);
byId('graph-out').onclick = () => zoomBy(1 / 1.4);
byId('graph-fit').onclick = fit;
