// Which of a channel's states and arrows are drawn: branches fold, and a large graph is cut to a neighbourhood.

/** @import {GraphParts} from './types.js' */
import { isSame, isUnder, period, shorten } from './format.js';

/**
 * A box is a state, a folded branch, or a key that serves a whole branch. `within` is the branch that it is drawn in,
 * and `beyond` counts its neighbours that are left out. Names are short.
 * @typedef {{kind: 'state' | 'fold' | 'key', id: string, name: string, within: string, label: string, notes: string[],
 *   count: number, beyond: number, open?: boolean, terminal?: boolean, initial?: boolean}} Box
 * @typedef {{from: string, to: string, push: boolean, label: string}} Arrow
 * @typedef {{boxes: Box[], arrows: Arrow[], states: number}} Model
 */

/** @type {(name: string) => string} */
export const parentOf = (name) => name.slice(0, Math.max(0, name.lastIndexOf('.')));

/** @type {(name: string) => string} */
export const lastPartOf = (name) => name.slice(name.lastIndexOf('.') + 1);

/** @type {(name: string) => string[]} The branches above it, outermost first. */
export const branchesOf = (name) => (parentOf(name) ? [...branchesOf(parentOf(name)), parentOf(name)] : []);

/** @type {(box: Box, name: string) => boolean} Whether the box stands for that state. */
export const standsFor = (box, name) => (box.kind === 'fold' ? isUnder(name, box.name) : box.kind === 'state' && isSame(name, box.name));

/** @type {(parts: GraphParts) => GraphParts} A key with no arrow has only its notes to show. */
export const withoutIdleKeys = (parts) =>
  ({ ...parts, keys: parts.keys.filter(({ id }) => parts.edges.some(({ from }) => from === id)) });

/** @type {(parts: GraphParts, root: string, folded: string[]) => Model} */
export function fold({ nodes, keys, edges }, root, folded) {
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  /** @type {Map<number, string>} */
  const boxOfPart = new Map();
  const branches = new Set(nodes.flatMap(({ state }) => branchesOf(shorten(state, root))));
  /** @type {(id: number, own: Omit<Box, 'id' | 'beyond'>) => void} */
  const add = (id, own) => {
    const branch = [...branchesOf(own.name), own.name].find((each) => branches.has(each) && folded.some((name) => isSame(name, each)));
    const drawn = branch === undefined ? own
      : { kind: /** @type {const} */ ('fold'), name: branch, within: parentOf(branch), label: lastPartOf(branch), notes: [] };
    const box = boxes.get(`${drawn.kind} ${drawn.name}`) ?? { ...drawn, id: `${drawn.kind} ${drawn.name}`, count: 0, beyond: 0 };
    box.count += own.count;
    box.initial ||= own.initial;
    boxes.set(box.id, box);
    boxOfPart.set(id, box.id);
  };
  for (const { id, state, ...facts } of nodes) {
    const name = shorten(state, root);
    add(id, { ...facts, kind: 'state', name, within: branches.has(name) ? name : parentOf(name), label: lastPartOf(name), count: 1 });
  }
  for (const { id, branch, notes } of keys) {
    const name = isSame(branch, root) ? '' : shorten(branch, root);
    add(id, { kind: 'key', name, within: name, label: name ? `any in ${lastPartOf(name)}` : 'any state', notes, count: 0 });
  }
  /** @type {Map<string, Arrow>} */
  const arrows = new Map();
  for (const edge of edges) {
    const [from, to] = [boxOfPart.get(edge.from), boxOfPart.get(edge.to)];
    if (!from || !to || (from === to && edge.from !== edge.to)) continue;
    const arrow = { from, to, push: edge.push, label: edge.after_us ? `after ${period(edge.after_us)}` : '' };
    arrows.set(JSON.stringify(arrow), arrow);
  }
  return { boxes: [...boxes.values()], arrows: [...arrows.values()], states: nodes.length };
}

/**
 * At most `most` boxes: those of the named states, where they lead, what leads to them, and so on while whole rings
 * fit. A graph that small is left whole.
 * @type {(model: Model, names: string[], most: number) => Model}
 */
export function neighbourhood(model, names, most) {
  const { boxes, arrows } = model;
  if (boxes.length <= most) return model;
  const named = boxes.filter((box) => names.some((name) => standsFor(box, name) || (box.kind !== 'key' && isUnder(box.name, name))));
  const centre = named.length ? named : [boxes.find(({ initial }) => initial) ?? boxes[0]];
  const keys = boxes.filter(({ kind, name }) => kind === 'key' && centre.some((box) => !name || isUnder(box.name, name)));
  /** @type {(ids: Set<string>) => Set<string>} */
  const widened = (ids) => new Set([...ids,
    ...arrows.filter(({ from }) => ids.has(from)).map(({ to }) => to),
    ...arrows.filter(({ to }) => ids.has(to)).map(({ from }) => from)]);
  let kept = new Set([...widened(new Set([...centre, ...keys].map(({ id }) => id)))].slice(0, most));
  for (let wider = widened(kept); wider.size > kept.size && wider.size <= most; wider = widened(kept)) kept = wider;
  /** @type {(id: string) => number} */
  const leftOut = (id) => [...widened(new Set([id]))].filter((other) => !kept.has(other)).length;
  return {
    ...model,
    boxes: boxes.filter(({ id }) => kept.has(id)).map((box) => ({ ...box, beyond: leftOut(box.id) })),
    arrows: arrows.filter(({ from, to }) => kept.has(from) && kept.has(to)),
  };
}
