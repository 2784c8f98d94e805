// The way to the chosen state, and taking it.

/** @import {Step} from './types.js' */
import { app, changed, entryOf, mayChange, onChange, question, rootOf, shown, statesOnShow } from './app.js';
import { ask, messageOf } from './ask.js';
import { announce, change } from './changes.js';
import { blockOn } from './chips.js';
import { byId, el, hint, setEnabled, setText, show, tail } from './dom.js';
import { onPress } from './gestures.js';
import { go, place } from './place.js';
import { stepText } from './words.js';

// The game may undo each step as fast as it is taken.
const MOST_STEPS = 200;
const LOOK_MS = 60;

const askWay = question('way', { isSlow: true });
/** @type {?{goal: string}} */
let walk = null;
let lastGoal = '';

const goal = () => JSON.stringify([place.instance, place.channel, place.state]);

/** @type {(mine: typeof walk) => boolean} */
const goesOn = (mine) => walk === mine && mine?.goal === goal() && mayChange();

/** @type {(mine: typeof walk, step: Step, seq: number | undefined) => Promise<boolean>} */
async function takeStep(mine, { op, channel, tag }, seq) {
  if (op === 'set') return change('set', { channel, tag });
  if (op === 'back') return change('back', { channel });
  while (goesOn(mine) && app.live?.seq === seq) await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  return true;
}

/** @type {(mine: typeof walk) => Promise<void>} It asks again after each step, as the game may have moved too. */
async function follow(mine) {
  for (let taken = 0; taken < MOST_STEPS;) {
    const seq = app.live?.seq;
    const { found, steps: [step], message } = await ask('way', { channel: place.channel, tag: place.state });
    if (!goesOn(mine)) return;
    if (!found) return announce(message ?? 'There is no way there any more.');
    if (!step) return go({ state: '' }, 'correct');
    if (!(await takeStep(mine, step, seq)) || !goesOn(mine)) return;
    if (step.op !== 'wait') taken++;
  }
  announce(`Gave up after ${MOST_STEPS} steps: the game keeps moving away.`);
}

async function startOrStop() {
  const mine = (walk = walk ? null : { goal: goal() });
  changed();
  if (!mine) return;
  await follow(mine).catch((error) => announce(messageOf(error)));
  if (walk === mine) walk = null;
  changed();
}

onChange(() => {
  if (walk && !goesOn(walk)) walk = null;
  byId('way').hidden = !place.state;
  if (goal() !== lastGoal) byId('detail-side').scrollTop = 0;
  lastGoal = goal();
  if (!place.state) return;
  const { answer, problem } = askWay({ channel: place.channel, tag: place.state, ...statesOnShow() }, shown().seq);
  const block = blockOn(`${rootOf(place.channel)}.${place.state}`);
  show(byId('way-goal'), place.state, () => [tail(`To ${place.state}`)]);
  setText(byId('way-take'), walk ? 'Stop' : 'Go there');
  setEnabled(byId('way-take'), walk !== null || (mayChange() && Boolean(answer?.steps.length)));
  show(byId('way-steps'), [answer, problem, block, entryOf().root], () => {
    const why = block && el('p', { class: 'warn' }, block);
    if (!answer) return [why, hint(problem ?? 'Looking for a way…')];
    if (!answer.found) return [why, el('p', { class: 'bad' }, answer.message ?? 'There is no way there from here.')];
    if (!answer.steps.length) return [hint('It is there already.')];
    return [why, el('ol', {}, ...answer.steps.map((step) => el('li', {}, stepText(step))))];
  });
});

onPress(byId('way'), '#way-take', (button) => {
  if (!button.ariaDisabled) startOrStop();
});
byId('way-close').onclick = () => {
  byId('detail').focus();
  go({ state: '' });
};
