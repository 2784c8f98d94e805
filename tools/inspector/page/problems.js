// What `check` and `prove` find in the rules of the moment.

/** @import {Diagnostic, Finding, Step} from './types.js' */
import { app, onChange, question, rulesOnShow } from './app.js';
import { byId, el, field, hint, setText, show } from './dom.js';
import { placeOf } from './format.js';
import { oneTabStop } from './gestures.js';
import { go, inChannel, place } from './place.js';
import { stepText } from './words.js';

const MOST_SHOWN = 300;

/** @typedef {{key: string, kind: string, where: string, message: string, channel?: string, states: string[], way: Step[]}} Problem */

const askFindings = question('findings');
const askProof = question('proof', { isSlow: true });
const renewTabStop = oneTabStop(byId('problem-list'), '.problem');
/** @type {Problem[]} */
let problems = [];
let lastAlways = '';

/** @type {(prefix: string) => (diagnostic: Diagnostic, index: number) => Problem} */
const ofCheck = (prefix) => (diagnostic, index) => ({
  key: `${prefix}${index + 1}`, kind: diagnostic.severity, where: placeOf(diagnostic), message: diagnostic.message,
  channel: diagnostic.channel, states: diagnostic.states ?? [], way: [],
});

/** @type {(finding: Finding, index: number) => Problem} */
const ofProof = ({ rule, message, reasons, ...rest }, index) =>
  ({ ...rest, key: `prove${index + 1}`, where: rule.join(', '), message: [message, ...reasons].join(' ') });

/** @type {() => {chosen: string[], all: string[]}} For the graph to light: those of the chosen problem, and of any. */
export function statesInQuestion() {
  const here = place.view === 'problems' ? problems.filter(({ channel }) => channel === place.channel) : [];
  return { chosen: here.find(({ key }) => key === place.finding)?.states ?? [], all: here.flatMap(({ states }) => states) };
}

/** @type {(problem: Problem) => HTMLElement} */
function blockOf({ key, kind, where, message, channel, way }) {
  const block = el('button', { class: `problem ${kind}`, 'data-key': key, 'data-channel': channel },
    el('b', {}, kind), ' ', el('span', { class: 'name' }, channel), ' ', el('span', { class: 'dim' }, where), el('p', {}, message),
    way.length > 0 && el('p', { class: 'dim' }, `From the start: ${way.map(stepText).join('; ')}.`));
  block.onclick = () => go({ ...inChannel(channel ?? place.channel), finding: key });
  return block;
}

/** @type {(id: string, list: Problem[], note: string) => void} */
function showList(id, list, note) {
  show(byId(id), [list, note], () => [
    note && hint(note),
    ...list.slice(0, MOST_SHOWN).map(blockOf),
    list.length > MOST_SHOWN && hint(`And ${list.length - MOST_SHOWN} more, which the gameflow command lists.`),
  ]);
}

onChange(() => {
  const checked = askFindings(rulesOnShow());
  const found = checked.answer?.findings.map(ofCheck('check')) ?? [];
  const diagnostics = app.moment ? [] : (app.config?.diagnostics ?? []);
  const unapplied = diagnostics.filter(({ severity }) => severity === 'error').map(ofCheck('save'));
  const count = unapplied.length + found.filter(({ kind }) => kind !== 'note').length;
  const figure = count > 99 ? '99+' : String(count);
  setText(byId('problem-count'), checked.answer || count > 0 ? figure : '–');
  byId('problem-count').classList.toggle('some', count > 0);
  if (place.view !== 'problems') return;

  const proof = askProof({ ...rulesOnShow(), always: place.always || null });
  const proved = proof.answer?.findings.map(ofProof) ?? [];
  problems = [...found, ...proved];
  byId('unapplied').hidden = !unapplied.length;
  showList('save-findings', unapplied, '');
  showList('check-findings', found, checked.problem ?? (checked.answer && !found.length ? 'It finds nothing.' : ''));
  const explored = `${proof.answer?.combinations.toLocaleString('en')} combinations`;
  const verdict = proved.length ? `It explored ${explored}.` : `It finds nothing in ${explored}.`;
  showList('proof-findings', proved, proof.problem ?? (proof.answer ? verdict : 'Exploring…'));
  for (const block of byId('problem-list').querySelectorAll('.problem')) {
    block.ariaPressed = String(block.getAttribute('data-key') === place.finding);
  }
  renewTabStop();
  if (place.always !== lastAlways) field('always').value = lastAlways = place.always;
});

byId('ask-always').onsubmit = (event) => {
  event.preventDefault();
  go({ always: field('always').value.trim(), finding: '' });
};
