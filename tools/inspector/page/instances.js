// The picker of instances. Past a few hundred it says that it is cut, and a search finds the others.

/** @import {Answers} from './types.js' */
import { app, changed, onChange } from './app.js';
import { ask, oneAtATime } from './ask.js';
import { byId, field, setOptions } from './dom.js';
import { counted } from './format.js';
import { PRESENT, go, place } from './place.js';

const MOST_LISTED = 200;
/** No name has a NUL. */
const NOTE = '\0';

/** @type {Answers['instances']} */
let listed = { instances: [], more: false, total: 0 };

export const listInstances = oneAtATime(async () => {
  listed = await ask('instances', { limit: MOST_LISTED, search: field('instance-search').value }).catch(() => listed);
  changed();
});

/** @type {() => string[][]} */
function notes() {
  if (listed.instances.length >= listed.total) return [];
  const advice = listed.more ? 'search for the others' : 'no other fits the search';
  return [[NOTE, `${listed.instances.length} of ${counted(listed.total, 'instance')}; ${advice}`]];
}

onChange(() => {
  const names = listed.instances.map(({ name }) => [name]);
  const name = place.instance || app.live?.instance || '';
  const isListed = listed.instances.some((each) => each.name === name);
  const unlisted = isListed ? [] : [[place.instance, app.absent || !app.live ? `${name} (not there yet)` : name]];
  setOptions('instance', [...notes(), ...unlisted, ...names], isListed ? name : place.instance);
  for (const option of byId('instance').querySelectorAll('option')) option.disabled = option.value === NOTE;
  byId('instance-search').hidden = listed.total <= MOST_LISTED && !field('instance-search').value;
}, true);

byId('instance').oninput = () => go({ ...PRESENT, instance: field('instance').value, state: '', world: '' });
byId('instance-search').oninput = () => listInstances();
