// One channel up close: where it may go, its rules and its graph, and the controls that change it.

/** @import {Allowed, Rule} from './types.js' */
import { app, ask, changed, messageOf, onChange, oneAtATime, rootOf, short, shown } from './app.js';
import { byId, el, field, hint, setText, show } from './dom.js';
import { CHANNELS, isUnder } from './format.js';
import { drawGraph, lightGraph } from './graph.js';
import { layOut } from './layout.js';

const MOST_SHOWN = 200;

/** @type {?{key: string, rules: Rule[]}} */
let loaded = null;
/** @type {?{key: string, answer: Allowed}} */
let allowed = null;
let verdictChannel = '';
let drawing = new AbortController();

const entry = () => shown().channels[CHANNELS.indexOf(app.channel)];
const mayChange = () => !app.readOnly && !app.moment && !app.offline;
const configKey = () => JSON.stringify([app.channel, app.epoch, app.live?.config_revision]);

/** @type {(tags: string[]) => string} */
const names = (tags) => tags.map((tag) => short(app.channel, tag)).join(', ');

/** @type {(method: 'set' | 'revert', tag?: string) => Promise<void>} */
async function change(method, tag) {
  const channel = (verdictChannel = app.channel);
  const problem = await ask(method, { channel, tag }).then(() => '', messageOf);
  byId('verdict').className = problem ? 'bad' : 'good';
  setText(byId('verdict'), problem ? `✕ ${problem}` : `✓ ${tag ? `Went to ${short(channel, tag)}` : 'Reverted'}.`);
}

/** @type {(channel: string, signal: AbortSignal) => Promise<Element>} */
async function pictureOf(channel, signal) {
  const { text, nodes } = await ask('graph', { channel });
  if (!nodes.length) return hint('The configuration names no state of this channel, so there is no graph.');
  const states = new Map(nodes.map(({ id, state }) => [`s${id}`, state]));
  return drawGraph(await layOut(text, signal), states, (state) => short(channel, state));
}

/** @type {(channel: string) => Promise<void>} A long layout holds nothing else up, and gives way to the next. */
async function showGraph(channel) {
  drawing.abort();
  const { signal } = (drawing = new AbortController());
  byId('graph').replaceChildren(hint('Laying the graph out…'));
  const picture = await pictureOf(channel, signal).catch((error) => hint(messageOf(error)));
  if (signal.aborted) return;
  byId('graph').replaceChildren(picture);
  render();
}

const loadRules = oneAtATime(async () => {
  const [key, channel] = [configKey(), app.channel];
  if (!channel || loaded?.key === key) return;
  loaded = { key, rules: (await ask('rules', { channel })).rules };
  render();
  showGraph(channel);
});

const loadAllowed = oneAtATime(async () => {
  if (!app.channel) return;
  const from = entry().state ?? '';
  const key = configKey() + from;
  if (allowed?.key === key) return;
  allowed = { key, answer: await ask('allowed', { channel: app.channel, from }) };
  render();
});

/** @type {(answer: Allowed) => import('./dom.js').Child[]} */
function allowedChips({ open, terminal, allow, deny, states }) {
  const undeclared = allow.filter((tag) => tag !== entry().state && !states.includes(tag) &&
    !deny.some((branch) => isUnder(tag, branch)));
  const tags = [...states, ...undeclared];
  const summary = [
    terminal && 'Nothing: this state is terminal.',
    open && 'No allow list applies.',
    deny.length > 0 && `Never: ${names(deny)}.`,
    tags.length > MOST_SHOWN && `And ${tags.length - MOST_SHOWN} more.`,
  ];
  return [
    ...tags.slice(0, MOST_SHOWN).map((tag) =>
      el(mayChange() ? 'button' : 'span', { class: 'chip', 'data-state': tag }, short(app.channel, tag))),
    el('span', { class: 'hint' }, summary.filter(Boolean).join(' ')),
  ];
}

/** @type {(rule: Rule) => boolean} */
function serves({ key }) {
  const { state } = entry();
  const branch = key === '*' ? rootOf(app.channel) : key.slice(0, -2);
  return key.endsWith('*') ? state !== branch && isUnder(state, branch) : key === state;
}

/** @type {(rule: Rule) => HTMLElement} */
function ruleBlock(rule) {
  const notes = [rule.terminal && 'terminal', !rule.revert && 'no revert',
    rule.error_code !== undefined && `code ${rule.error_code}`, serves(rule) && 'applies now'];
  return el('div', { class: serves(rule) ? 'rule current' : 'rule' },
    el('b', {}, short(app.channel, rule.key)), ...notes.map((note) => note && el('span', { class: 'tag' }, note)),
    rule.allow.length > 0 && el('div', {}, `→ ${names(rule.allow)}`),
    rule.deny.length > 0 && el('div', { class: 'bad' }, `never ${names(rule.deny)}`),
    el('div', { class: 'dim' }, [rule.description, rule.rule.join(', ')].filter(Boolean).join(' · ')));
}

function render() {
  byId('detail').hidden = !app.channel;
  if (verdictChannel !== app.channel || app.moment) setText(byId('verdict'), '');
  if (!app.channel) return;
  const { state, previous } = entry();
  byId('detail').dataset.channel = app.channel;
  setText(byId('detail-title'), app.channel);
  setText(byId('detail-state'), short(app.channel, state));
  setText(byId('revert'), previous ? `Revert to ${short(app.channel, previous)}` : 'Revert');
  byId('revert').hidden = byId('go').hidden = !mayChange();
  const answer = allowed?.key.startsWith(configKey()) ? allowed.answer : null;
  show(byId('allowed'), [allowed?.key, app.channel, mayChange()], () => (answer ? allowedChips(answer) : []));
  const rules = loaded?.key === configKey() ? loaded.rules : null;
  show(byId('rules'), [loaded?.key, app.channel, state], () => {
    if (!rules?.length) return [rules && hint('There are none, so every change is allowed.')];
    const ordered = [...rules.filter(serves), ...rules.filter((rule) => !serves(rule))];
    return [...ordered.slice(0, MOST_SHOWN).map(ruleBlock),
      rules.length > MOST_SHOWN && hint(`And ${rules.length - MOST_SHOWN} more.`)];
  });
  lightGraph(byId('graph'), state, mayChange());
}

/** @type {(event: Event) => void} */
function goToTarget({ target }) {
  const tag = /** @type {Element} */ (target).closest('[data-state]')?.getAttribute('data-state');
  if (tag && mayChange()) change('set', tag);
}

byId('detail-body').onclick = goToTarget;
byId('graph').onkeydown = (event) => {
  if (event.key !== 'Enter' && event.key !== ' ') return;
  event.preventDefault();
  goToTarget(event);
};
byId('go').onsubmit = (event) => {
  event.preventDefault();
  change('set', field('go-state').value);
};
byId('revert').onclick = () => change('revert');
byId('close-detail').onclick = () => {
  byId('channels').querySelector('button[aria-pressed="true"]')?.closest('button')?.focus();
  app.channel = '';
  changed();
};

onChange(() => {
  render();
  if (app.offline) return;
  loadRules();
  loadAllowed();
});
