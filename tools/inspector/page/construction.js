// The project's slots, the live worlds, and the plan for a chosen type, role and profile.

/** @import {Assets, Component, Plan, World} from './types.js' */
import { app, onChange, question, rulesOnShow } from './app.js';
import { byId, el, field, hint, setOptions, show, table } from './dom.js';
import { go, place } from './place.js';

const WORLDS_EVERY_MS = 500;
const ROLES = ['host', 'server', 'owner', 'remote'];

/** @type {Record<string, string>} */
const MEANINGS = {
  request: 'chosen above',
  world: "from the world's override",
  project: "from the project's slot",
  invalid_class: 'its class is empty or not among the classes',
  already_present: 'the actor has it already',
};

const [askAssets, askWorlds, askPlan] = [question('assets'), question('worlds'), question('construct')];

/** @type {(value: unknown) => string} */
function valueText(value) {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return ['null', '[]', '{}'].includes(text) ? '–' : text;
}

/** @type {(component: Component) => string} */
function whySkipped({ reason = '', capability, client_only: isForClients }) {
  if (reason === 'capability') return `the platform lacks the capability ${capability}`;
  if (reason === 'role') return `it is ${isForClients ? 'client_only' : 'server_only'}, so not for the role ${place.role}`;
  return MEANINGS[reason] ?? reason;
}

/** @type {(plan: Plan) => import('./dom.js').Child[]} */
function planView(plan) {
  const ofClass = plan.class && ` Its class is ${plan.class} (${plan.class_source}).`;
  if (!plan.asset) return [el('p', {}, 'No request, world or project slot gives this type an asset.', ofClass)];
  const components = [
    ...plan.inject.map((each) => [el('b', { class: 'good' }, '✓ Injected'), each.name, each.class, '']),
    ...plan.skipped.map((each) => [el('b', { class: 'warn' }, '– Skipped'), each.name, each.class, whySkipped(each)]),
    ...plan.missing_required.map((name) => [el('b', { class: 'bad' }, '! Required'), '', name, 'the actor must have it']),
  ];
  const fields = Object.entries(plan.fields ?? {}).filter(([name]) => name !== 'components');
  return [
    el('p', {}, el('b', {}, plan.asset), ` (${plan.type}), ${MEANINGS[plan.origin] ?? plan.origin}.`, ofClass,
      plan.ancestors && ` It extends ${plan.ancestors.join(', then ')}.`),
    ...plan.warnings.map((warning) => el('p', { class: 'warn' }, `Warning: ${warning}`)),
    el('h3', {}, 'Components'),
    components.length ? table(['Outcome', 'Name', 'Class', 'Why'], components) : hint('It has none.'),
    el('h3', {}, 'Fields'),
    table(['Field', 'Value'], fields.map(([name, value]) => [name, valueText(value)])),
  ];
}

/** @type {(world: World) => import('./dom.js').Child[]} */
const worldRow = ({ name, level, owner, overrides }) =>
  [name, level ?? '–', owner, Object.entries(overrides).map((pair) => pair.join(': ')).join(', ') || '–'];

/** @type {() => World[]} */
function showWorlds() {
  const worlds = app.moment ? [] : (askWorlds({}, Math.floor(performance.now() / WORLDS_EVERY_MS)).answer?.worlds ?? []);
  const none = app.moment ? 'Worlds are not stored, so the past has none.' : 'No game has a world open.';
  show(byId('worlds'), [worlds, none], () =>
    [worlds.length ? table(['World', 'Level', 'Owner', 'Overrides'], worlds.map(worldRow)) : hint(none)]);
  return worlds;
}

/** @type {(assets: Assets, worlds: World[]) => void} */
function showPlan({ slots, assets, profiles, levels }, worlds) {
  const type = place.type || (slots.find(({ asset }) => asset) ?? slots[0]).type;
  const world = app.moment ? '' : place.world;
  /** @type {(none: string, names: string[]) => string[][]} */
  const optional = (none, names) => [['', none], ...names.map((name) => [name])];
  setOptions('plan-type', slots.map((slot) => [slot.type]), type);
  setOptions('plan-role', ROLES.map((role) => [role]), place.role);
  setOptions('plan-profile', optional('any', profiles), place.profile);
  setOptions('plan-level', optional('none', levels), place.level);
  setOptions('plan-world', optional('none', worlds.map(({ name }) => name)), world);
  setOptions('plan-asset', optional('as resolved', assets.filter(({ slot }) => slot === type).map(({ name }) => name)), place.asset);
  const role = ROLES.includes(place.role) ? ROLES.indexOf(place.role) : -1;
  const choices = { type, role, profile: place.profile || null, level: place.level || null, world, asset: place.asset };
  const { answer, problem, key } = askPlan({ ...choices, ...rulesOnShow() }, worlds);
  show(byId('plan'), [key, problem], () => (answer ? planView(answer) : [problem && hint(problem)]));
}

onChange(() => {
  if (place.view !== 'construction') return;
  const { answer, problem, key } = askAssets(rulesOnShow());
  const worlds = showWorlds();
  show(byId('slots'), [key, problem], () => [problem && hint(problem), answer && table(['Type', 'Asset', 'Class'],
    answer.slots.map((slot) => [slot.type, slot.asset ?? '–', slot.class ? `${slot.class} (${slot.class_source})` : '–']))]);
  if (answer) showPlan(answer, worlds);
  else show(byId('plan'), '', () => []);
});

/** @type {Record<string, Partial<import('./place.js').Place>>} What each choice undoes. */
const CHOICES = { type: { asset: '' }, role: {}, profile: {}, level: { world: '' }, world: { level: '' }, asset: {} };
for (const [name, undone] of Object.entries(CHOICES)) {
  byId(`plan-${name}`).oninput = () => go({ ...undone, [name]: field(`plan-${name}`).value });
}
