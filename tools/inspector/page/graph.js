// Draws a channel's state graph from Graphviz's layout.

/** @import {LaidOut, Layout, Route} from './types.js' */
import { svg } from './dom.js';

const POINTS_IN_AN_INCH = 72;
const LINE_HEIGHT = 15;

/** @type {(text: string | undefined) => number[]} */
const numbers = (text) => (text ?? '').split(',').map(Number);

/** @type {(point: string) => string} Graphviz's y runs upwards. */
const flip = (point) => `${numbers(point)[0]},${-numbers(point)[1]}`;

/** @type {(object: {label?: string}) => string[]} */
const linesOf = ({ label = '' }) => label.replaceAll('&amp;', '&')
  .replace(/\\([\\n])/g, (_, escaped) => (escaped === 'n' ? '\n' : '\\')).split('\n');

/** @type {(lines: string[], position: string | undefined) => SVGElement[]} */
function drawLines(lines, position) {
  const [x, y] = numbers(position);
  const top = -y - (lines.length - 1) * LINE_HEIGHT / 2;
  return lines.map((line, index) => svg('text', { x, y: top + index * LINE_HEIGHT, class: index ? 'remark' : undefined }, line));
}

/** @type {(object: LaidOut) => SVGElement} */
function drawCluster(object) {
  const [left, bottom, right, top] = numbers(object.bb);
  return svg('g', { class: 'cluster' },
    svg('rect', { x: left, y: -top, width: right - left, height: top - bottom, rx: 10 }),
    ...drawLines(linesOf(object), object.lp));
}

/** @type {(object: LaidOut, state: string, label: string) => SVGElement} */
function drawNode(object, state, label) {
  const [x, y] = numbers(object.pos);
  const width = Number(object.width) * POINTS_IN_AN_INCH;
  const height = Number(object.height) * POINTS_IN_AN_INCH;
  const rings = object.peripheries === '2' ? [0, 4] : [0];
  const open = object.style?.includes('dashed');
  return svg('g', { class: open ? 'node open' : 'node', 'data-state': state },
    svg('title', {}, state + (open ? ' (no allow list)' : rings.length > 1 ? ' (terminal)' : '')),
    ...rings.map((inset) => svg('rect', {
      x: x - width / 2 + inset, y: -y - height / 2 + inset, width: width - 2 * inset, height: height - 2 * inset, rx: 8,
    })),
    ...drawLines([label, ...linesOf(object).slice(1)], object.pos));
}

/** @type {(object: LaidOut) => SVGElement} The start, or a key that serves a whole branch. */
function drawMark(object) {
  const [x, y] = numbers(object.pos);
  if (object.name === 'start') return svg('circle', { cx: x, cy: -y, r: 3 });
  return svg('g', { class: 'branch-key' }, ...drawLines(linesOf(object), object.pos));
}

/** @type {(edge: Route, from: string | undefined) => SVGElement} */
function drawEdge({ pos, style }, from) {
  const points = pos.split(' ');
  const [tail, tip] = ['s,', 'e,'].map((end) => points.find((point) => point.startsWith(end))?.slice(2));
  const [start, ...curve] = points.filter((point) => !/^[se],/.test(point));
  const d = `M${flip(tail ?? start)} L${flip(start)} C${curve.map(flip).join(' ')} L${flip(tip ?? start)}`;
  return svg('path', { class: style === 'dashed' ? 'edge timeout' : 'edge', d, 'data-from': from,
    'marker-start': tail ? 'url(#head)' : 'none', 'marker-end': 'url(#head)' });
}

/** @type {(layout: Layout, states: Map<string, string>, label: (state: string) => string) => SVGElement} */
export function drawGraph({ bb, objects = [], edges = [] }, states, label) {
  const [, , width, height] = numbers(bb);
  const head = { id: 'head', viewBox: '0 0 9 8', refX: 9, refY: 4, markerWidth: 9, markerHeight: 8,
    markerUnits: 'userSpaceOnUse', orient: 'auto-start-reverse' };
  const picture = svg('svg', { viewBox: `-4 ${-height - 4} ${width + 8} ${height + 8}`, role: 'group', 'aria-label': 'State graph' },
    svg('marker', head, svg('path', { class: 'head', d: 'M0,0 L9,4 L0,8 Z' })),
    ...objects.filter((object) => object.name.startsWith('cluster')).map(drawCluster),
    ...edges.map((edge) => drawEdge(edge, states.get(objects[edge.tail]?.name))),
    ...edges.filter((edge) => edge.lp).flatMap((edge) => drawLines(linesOf(edge), edge.lp)),
    ...objects.filter((object) => object.pos).map((object) => {
      const state = states.get(object.name);
      return state ? drawNode(object, state, label(state)) : drawMark(object);
    }));
  picture.style.maxWidth = `${width * 0.9}px`;
  picture.style.minWidth = `${width * 0.6}px`;
  return picture;
}

/** @type {(picture: Element, current: ?string, clickable: boolean) => void} */
export function lightGraph(picture, current, clickable) {
  for (const edge of picture.querySelectorAll('.edge')) {
    edge.classList.toggle('from-current', current !== null && edge.getAttribute('data-from') === current);
  }
  for (const node of picture.querySelectorAll('.node')) {
    const isCurrent = node.getAttribute('data-state') === current;
    node.classList.toggle('current', isCurrent);
    node.ariaCurrent = isCurrent ? 'true' : null;
    node.role = clickable ? 'button' : null;
    if (clickable) node.setAttribute('tabindex', '0');
    else node.removeAttribute('tabindex');
  }
}
