// Turns a graph's model into a picture. Graphviz is given only sizes and numbers, so no one's text can be DOT.

/** @import {LaidOut, Route} from './types.js' */
/** @import {Arrow, Box, Model} from './graph-model.js' */
import { svg } from './dom.js';
import { branchesOf, lastPartOf, parentOf } from './graph-model.js';
import { layOut } from './layout.js';

const POINTS_IN_AN_INCH = 72;
const LINE_HEIGHT = 15;
const LONGEST_LINE = 17;
const NAME_FONT = '600 14px system-ui, sans-serif';
const NOTE_FONT = '12px system-ui, sans-serif';

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));

/** @type {(text: string, font: string) => number} */
function widthOf(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** @type {(name: string) => string[]} A long name breaks between its words. */
function broken(name) {
  const length = name.length / Math.ceil(name.length / LONGEST_LINE);
  const lines = [''];
  for (const word of name.split(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=[ _])/u)) {
    const last = lines.length - 1;
    if (lines[last] && lines[last].length + word.length / 2 > length) lines.push(word);
    else lines[last] += word;
  }
  return lines;
}

/** @type {(box: Box, hasNotes: boolean) => {names: string[], notes: string[]}} */
function linesOf(box, hasNotes) {
  if (box.kind === 'fold') return { names: broken(box.label), notes: [`▸ ${box.count} states`] };
  return { names: broken(box.label), notes: hasNotes ? box.notes : [] };
}

/** @type {(width: number, height: number) => string} A label that takes up that room. */
const blank = (width, height) =>
  `<<table border="0" cellpadding="0" cellspacing="0" fixedsize="true" width="${Math.ceil(width)}" height="${height}"><tr><td></td></tr></table>>`;

/** @type {(model: Model, branches: string[], hasNotes: boolean) => string} */
function dotOf({ boxes, arrows }, branches, hasNotes) {
  const numbers = new Map(boxes.map(({ id }, number) => [id, number]));
  /** @type {(box: Box) => string} */
  const node = (box) => {
    const { names, notes } = linesOf(box, hasNotes);
    const width = Math.max(...names.map((line) => widthOf(line, NAME_FONT)), ...notes.map((line) => widthOf(line, NOTE_FONT)));
    const [wide, high] = [width + 22, (names.length + notes.length) * LINE_HEIGHT + 14].map((size) => size / POINTS_IN_AN_INCH);
    return `n${numbers.get(box.id)} [width=${wide.toFixed(3)}, height=${high.toFixed(3)}];`;
  };
  /** @type {(branch: string) => string} */
  const inside = (branch) => [
    ...boxes.filter(({ within }) => within === branch).map(node),
    ...branches.filter((each) => parentOf(each) === branch).map((each) =>
      `subgraph cluster${branches.indexOf(each)} { label=${blank(widthOf(lastPartOf(each), NAME_FONT) + 18, 10)}; ${inside(each)} }`),
  ].join('\n');
  const edges = arrows.map(({ from, to, push, label }, index) => `n${numbers.get(from)} -> n${numbers.get(to)} [id=${index}` +
    `${push ? ', dir=both' : ''}${label ? `, label=${blank(widthOf(label, NOTE_FONT), 14)}` : ''}];`);
  const starts = boxes.filter(({ initial }) => initial).map(({ id }) => `start [width=0.08, height=0.08]; start -> n${numbers.get(id)};`);
  return `digraph { rankdir=LR; ranksep=0.36; nodesep=0.16; node [shape=box, fixedsize=true, label=""];
    ${[...starts, inside(''), ...edges].join('\n')} }`;
}

/** @type {(text: string | undefined) => number[]} */
const numbers = (text) => (text ?? '').split(',').map(Number);

/** @type {(point: string) => string} Graphviz's y runs upwards. */
const flip = (point) => `${numbers(point)[0]},${-numbers(point)[1]}`;

/** @type {(bounds: string | undefined) => Area} */
function areaOf(bounds) {
  const [left, bottom, right, top] = numbers(bounds);
  return { x: left, y: -top, width: right - left, height: top - bottom };
}

/** @type {(object: LaidOut, branch: string) => SVGElement} */
function drawBranch({ bb }, branch) {
  const area = areaOf(bb);
  return svg('g', { class: 'branch' }, svg('rect', { ...area, rx: 10 }),
    svg('text', { x: area.x + 8, y: area.y + 12, role: 'button', 'data-key': `branch ${branch}`, 'aria-label': `Fold ${branch}` },
      `▾ ${lastPartOf(branch)}`));
}

/** @type {(box: Box) => string} */
const titleOf = ({ kind, name, label, open, terminal, notes, beyond }) => [
  kind === 'key' ? label : name, open && 'No allow list', terminal && 'Terminal', ...notes, beyond && `${beyond} more beyond it`,
].filter(Boolean).join('\n');

/** @type {(object: LaidOut, box: Box, hasNotes: boolean) => SVGElement} */
function drawBox(object, box, hasNotes) {
  const [x, y] = numbers(flip(object.pos ?? ''));
  const [width, height] = [object.width, object.height].map((inches) => Number(inches) * POINTS_IN_AN_INCH);
  const { names, notes } = linesOf(box, hasNotes);
  const top = y - ((names.length + notes.length - 1) * LINE_HEIGHT) / 2;
  return svg('g', { class: `box ${box.kind}${box.open ? ' open' : ''}`, 'data-key': box.id, role: box.kind === 'key' ? null : 'button' },
    svg('title', {}, titleOf(box)),
    ...(box.terminal ? [0, 3] : [0]).map((inset) => svg('rect', {
      x: x - width / 2 + inset, y: y - height / 2 + inset, width: width - 2 * inset, height: height - 2 * inset, rx: 8 - inset,
    })),
    ...[...names, ...notes].map((line, index) =>
      svg('text', { x, y: top + index * LINE_HEIGHT, class: index < names.length ? null : 'remark' }, line)),
    box.beyond > 0 && svg('text', { x: x + width / 2, y: y - height / 2, class: 'beyond' }, `+${box.beyond}`));
}

/** @type {(route: Route, arrow: Arrow | undefined) => SVGElement} */
function drawArrow({ pos, lp }, arrow) {
  const points = pos.split(' ');
  const [tail, tip] = ['s,', 'e,'].map((end) => points.find((point) => point.startsWith(end))?.slice(2));
  const [start, ...curve] = points.filter((point) => !/^[se],/.test(point));
  const d = `M${flip(tail ?? start)} L${flip(start)} C${curve.map(flip).join(' ')} L${flip(tip ?? start)}`;
  const [x, y] = numbers(flip(lp ?? '0,0'));
  return svg('g', {},
    svg('path', { class: arrow?.label ? 'edge timeout' : 'edge', d, 'data-from': arrow?.from,
      'marker-start': tail ? 'url(#head)' : 'none', 'marker-end': 'url(#head)' }),
    arrow?.label && svg('text', { x, y, class: 'remark' }, arrow.label));
}

/** @type {(model: Model, hasNotes: boolean, signal: AbortSignal) => Promise<{shapes: SVGElement[], area: Area}>} */
export async function draw(model, hasNotes, signal) {
  const branches = [...new Set(model.boxes.flatMap(({ within }) => (within ? [...branchesOf(within), within] : [])))];
  const { bb, objects = [], edges = [] } = await layOut(dotOf(model, branches, hasNotes), signal);
  /** @type {(prefix: string) => [LaidOut, number][]} */
  const named = (prefix) => objects.filter(({ name }) => name.startsWith(prefix)).map((each) => [each, Number(each.name.slice(prefix.length))]);
  const shapes = [
    ...named('cluster').map(([object, number]) => drawBranch(object, branches[number])),
    ...edges.map((route) => drawArrow(route, route.id ? model.arrows[Number(route.id)] : undefined)),
    ...named('start').map(([{ pos = '' }]) => svg('circle', { cx: numbers(pos)[0], cy: -numbers(pos)[1], r: 3 })),
    ...named('n').map(([object, number]) => drawBox(object, model.boxes[number], hasNotes)),
  ];
  return { shapes, area: areaOf(bb) };
}
