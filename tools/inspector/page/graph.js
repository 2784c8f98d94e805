// Draws a channel's state graph from Graphviz's layout.

/** @import {LaidOut, Layout} from './types.js' */
import { svg } from './dom.js';

const POINTS_IN_AN_INCH = 72;

/** @type {(text: string | undefined) => number[]} */
const numbers = (text) => (text ?? '').split(',').map(Number);

/** @type {(point: string) => string} Graphviz's y runs upwards. */
const flip = (point) => `${numbers(point)[0]},${-numbers(point)[1]}`;

/** @type {(object: LaidOut) => SVGElement} */
function drawCluster(object) {
  const [left, bottom, right, top] = numbers(object.bb);
  const [x, y] = numbers(object.lp);
  return svg('g', { class: 'cluster' },
    svg('rect', { x: left, y: -top, width: right - left, height: top - bottom, rx: 10 }),
    svg('text', { x, y: -y }, object.label?.replaceAll('\\\\', '\\').replaceAll('&amp;', '&')));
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
    svg('text', { x, y: -y }, label));
}

/** @type {(route: string, from: string | undefined) => SVGElement} */
function drawEdge(route, from) {
  const [tip, start, ...curve] = route.split(' ');
  const d = `M${flip(start)} C${curve.map(flip).join(' ')} L${flip(tip.slice(2))}`;
  return svg('path', { class: 'edge', d, 'marker-end': 'url(#head)', 'data-from': from });
}

/** @type {(layout: Layout, states: Map<string, string>, label: (state: string) => string) => SVGElement} */
export function drawGraph({ bb, objects = [], edges = [] }, states, label) {
  const [, , width, height] = numbers(bb);
  const head = { id: 'head', viewBox: '0 0 9 8', refX: 9, refY: 4, markerWidth: 9, markerHeight: 8,
    markerUnits: 'userSpaceOnUse', orient: 'auto' };
  const picture = svg('svg', { viewBox: `-4 ${-height - 4} ${width + 8} ${height + 8}`, role: 'group', 'aria-label': 'State graph' },
    svg('marker', head, svg('path', { class: 'head', d: 'M0,0 L9,4 L0,8 Z' })),
    ...objects.filter((object) => object.name.startsWith('cluster')).map(drawCluster),
    ...edges.map((edge) => drawEdge(edge.pos, states.get(objects[edge.tail]?.name))),
    ...objects.filter((object) => object.pos).map((object) => {
      const state = states.get(object.name);
      const [x, y] = numbers(object.pos);
      return state ? drawNode(object, state, label(state)) : svg('circle', { cx: x, cy: -y, r: 3 });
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
