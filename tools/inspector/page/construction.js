// The project's slots, the live worlds, and the plan for a chosen type, role and profile.

/** @import {Assets, Plan, World} from './types.js' */
import { app, ask, messageOf, onChange, oneAtATime } from './app.js';
import { byId, el, field, hint, setOptions, show, table } from './dom.js';

const ROLES = ['host', 'server', 'owner', 'remote'];

/** @type {Record<string, string>} */
const MEANINGS = {
  request: 'chosen above',
  world: "from the world's override",
  project: "from the project's slot",
  invalid_class: 'its class is empty or not among the classes',
  capability: 'the platform lacks its capability',
  role: 'it is not for this role',
  already_present: 'the actor has it already',
};

/** @type {?{key: string, assets: Assets}} */
let loaded = null;

/** @type {(value: unknown) => string} */
function valueText(value) {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return ['null', '[]', '{}'].includes(text) ? '–' : text;
}

/** @type {(plan: Plan) => import('./dom.js').Child[]} */
function planView(plan) {
  if (!plan.asset) return [hint('No request, world or project slot gives this type an asset.')];
  const components = [
    ...plan.inject.map((each) => [el('b', { class: 'good' }, '✓ Injected'), each.name, each.class, '']),
    ...plan.skipped.map((each) =>
      [el('b', { class: 'warn' }, '– Skipped'), each.name, each.class, MEANINGS[each.reason ?? ''] ?? each.reason]),
    ...plan.missing_required.map((name) => [el('b', { class: 'bad' }, '! Required'), '', name, 'the actor must have it']),
  ];
  const fields = Object.entries(plan.fields ?? {}).filter(([name]) => name !== 'components');
  return [
    el('p', {}, el('b', {}, plan.asset), ` (${plan.type}), ${MEANINGS[plan.origin]}.`,
      plan.class && ` Its class is ${plan.class} (${plan.class_source}).`),
    ...plan.warnings.map((warning) => el('p', { class: 'warn' }, `Warning: ${warning}`)),
    el('h3', {}, 'Components'),
    components.length ? table(['Outcome', 'Name', 'Class', 'Why'], components) : hint('It has none.'),
    el('h3', {}, 'Fields'),
    table(['Field', 'Value'], fields.map(([name, value]) => [name, valueText(value)])),
  ];
}

/** @type {(assets: Assets, worlds: World[]) => void} */
function showChoices({ slots, assets, profiles }, worlds) {
  show(byId('slots'), slots, () => [table(['Type', 'Asset', 'Class'], slots.map((slot) =>
    [slot.type, slot.asset ?? '–', slot.class ? `${slot.class} (${slot.class_source})` : '–']))]);
  show(byId('worlds'), worlds, () => [worlds.length ? table(['World', 'Level', 'Owner', 'Overrides'], worlds.map((world) =>
    [world.name, world.level ?? '–', world.owner, Object.entries(world.overrides).map((pair) => pair.join(': ')).join(', ') || '–']))
    : hint('No game has a world open.')]);
  setOptions('plan-type', slots.map(({ type }) => [type]), field('plan-type').value || slots.find(({ asset }) => asset)?.type);
  setOptions('plan-role', ROLES.map((role, number) => [String(number), role]));
  setOptions('plan-profile', [['', 'every capability'], ...profiles.map((name) => [name])]);
  setOptions('plan-world', [['', 'none'], ...worlds.map(({ name }) => [name])]);
  const fitting = assets.filter(({ slot }) => slot === field('plan-type').value);
  setOptions('plan-asset', [['', 'as resolved'], ...fitting.map(({ name }) => [name])]);
}

let planKey = '';

const load = oneAtATime(async () => {
  if (byId('construction').hidden || app.offline) return;
  const key = JSON.stringify([app.epoch, app.live?.config_revision]);
  if (loaded?.key !== key) loaded = { key, assets: await ask('assets') };
  const { worlds } = await ask('worlds');
  showChoices(loaded.assets, worlds);
  const choices = Object.fromEntries(['type', 'role', 'profile', 'world', 'asset'].map((name) =>
    [name, field(`plan-${name}`).value || null]));
  const wanted = JSON.stringify([key, choices, worlds]);
  if (wanted === planKey) return;
  const view = await ask('construct', choices).then(planView, (error) => [hint(messageOf(error))]);
  show(byId('plan'), (planKey = wanted), () => view);
});

byId('plan-choices').oninput = load;
onChange(load);
