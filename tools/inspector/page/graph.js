// The graph of the chosen channel, under the rules of the moment.

/** @import {Box, Model} from './graph-model.js' */
/** @import {Area} from './graph-paint.js' */
import { app, changed, entryOf, onChange, question, rootOf, rulesOnShow, short, shown } from './app.js';
import { isPassing, messageOf, oneAtATime } from './ask.js';
import { choose } from './chips.js';
import { byId, isPointedAt, setEnabled, setText, show } from './dom.js';
import { counted, isSame, isUnder } from './format.js';
import { onPress, oneTabStop } from './gestures.js';
import { bringIntoSight, frameOn } from './graph-camera.js';
import { branchesOf, fold, neighbourhood, standsFor, withoutIdleKeys } from './graph-model.js';
import { draw } from './graph-paint.js';
import { go, place } from './place.js';
import { statesInQuestion } from './problems.js';

const [MOST_NEAR_BESIDE, MOST_NEAR] = [9, 16];

const frame = byId('graph-frame');
const shapes = byId('graph-shapes');
const renewTabStop = oneTabStop(frame, '[role="button"]');
const askParts = question('graph');

/**
 * `topic` is the channel and its rules, `subject` also how the user chose to see them, and `key` also what the game's
 * moves made of that. A picture stays until the next is ready, unless that has another topic.
 * @typedef {{topic: string, subject: string, key: string, model?: Model, shapes?: SVGElement[], area?: Area,
 *   problem?: string}} Picture
 */
/** @type {Picture} */
const NO_PICTURE = { topic: '', subject: '', key: '' };
let picture = NO_PICTURE;
/** @type {?Picture} Ready, and waiting for the pointer to leave. */
let next = null;
let drawing = { subject: '', control: new AbortController() };
let modelled = { key: '', model: /** @type {?Model} */ (null), text: '' };
let lastCentre = '';

/** @type {(tag: ?string) => string} */
const nameOf = (tag) => (tag ? short(place.channel, tag) : '');
const parts = () => askParts({ channel: place.channel, format: 'parts', ...rulesOnShow() });
const hasNotes = () => place.view !== 'flow';
const topic = () => JSON.stringify([place.instance, place.channel, shown().config_revision]);
const subject = () => JSON.stringify([topic(), place.scope, place.fold, place.view, place.finding]);

/** @type {() => string[]} The states that it is about. */
function centre() {
  const { chosen } = statesInQuestion();
  return chosen.length ? chosen.map(nameOf) : [nameOf(entryOf().state), place.state].filter(Boolean);
}

function model() {
  const { answer, key: partsKey } = parts();
  const key = JSON.stringify([partsKey, subject(), centre()]);
  if (key === modelled.key) return modelled;
  let made = answer ? fold(hasNotes() ? answer : withoutIdleKeys(answer), rootOf(place.channel), place.fold) : null;
  if (made && place.scope !== 'all') made = neighbourhood(made, centre(), hasNotes() ? MOST_NEAR : MOST_NEAR_BESIDE);
  modelled = { key, model: made, text: JSON.stringify([subject(), made]) };
  return modelled;
}

/** The game's moves wait for a layout, or none might ever finish. Another subject does not. */
const drawIfNew = oneAtATime(async () => {
  if (!app.live || app.offline) return;
  const { model: wanted, text: key } = model();
  if (!wanted?.boxes.length || key === next?.key) return;
  next = null;
  if (key === picture.key) return;
  const about = { subject: subject(), topic: topic(), key, model: wanted };
  drawing = { subject: about.subject, control: new AbortController() };
  const { signal } = drawing.control;
  try {
    next = { ...about, ...(await draw(wanted, hasNotes(), signal)) };
  } catch (error) {
    if (isPassing(error) || signal.aborted) return;
    next = { ...about, problem: messageOf(error) };
  }
  changed();
});

/** @type {(box: Box) => ?SVGGraphicsElement} */
const shapeOf = (box) => shapes.querySelector(`[data-key="${CSS.escape(box.id)}"]`);

function centreShape() {
  const [name = ''] = centre();
  const box = picture.model?.boxes.find((each) => standsFor(each, name)) ??
    picture.model?.boxes.find((each) => isUnder(each.name, name)) ?? picture.model?.boxes[0];
  return box ? shapeOf(box) : null;
}

function reframe() {
  if (app.live && picture.area && frame.clientWidth) frameOn(picture.area, centreShape());
}

/** @type {(ready: Picture) => void} */
function showPicture(ready) {
  picture = ready;
  next = null;
  show(shapes, picture.key, () => picture.shapes ?? []);
  reframe();
}

function light() {
  const current = nameOf(entryOf().state);
  const { chosen, all } = statesInQuestion();
  /** @type {(box: Box, tags: string[]) => boolean} */
  const isAmong = (box, tags) => tags.map(nameOf).some((name) => standsFor(box, name) || isUnder(box.name, name));
  const here = picture.model?.boxes.find((box) => standsFor(box, current));
  for (const box of picture.model?.boxes ?? []) {
    const shape = shapeOf(box);
    if (!shape) continue;
    shape.ariaCurrent = box === here ? 'true' : null;
    shape.classList.toggle('chosen', standsFor(box, place.state));
    shape.classList.toggle('troubled', isAmong(box, all));
    shape.classList.toggle('lit', isAmong(box, chosen));
  }
  for (const edge of shapes.querySelectorAll('.edge')) {
    edge.classList.toggle('from-current', edge.getAttribute('data-from') === here?.id);
  }
  renewTabStop();
}

function message() {
  const { answer, problem } = parts();
  if (answer && !answer.nodes.length) return 'The rules name no state of this channel, so there is no graph.';
  if (picture.subject === subject()) return picture.problem ?? '';
  return problem ?? (app.offline ? 'This cannot be shown until the daemon is back.' : 'Laying the graph out…');
}

function showBar() {
  const { boxes = [], states = 0 } = picture.model ?? {};
  const drawn = boxes.reduce((sum, { count }) => sum + count, 0);
  setText(byId('graph-count'), drawn < states ? `${drawn} of ${counted(states, 'state')}` : '');
  byId('graph').dataset.channel = place.channel;
  byId('graph-all').ariaPressed = String(place.scope === 'all');
  setText(byId('graph-fold'), place.fold.length ? 'Unfold' : 'Fold');
  setEnabled(byId('graph-fold'), place.fold.length > 0 || topBranches().length > 0);
  byId('graph-behind').hidden = !next;
  setText(byId('graph-note'), message());
}

/** @type {() => string[]} */
const topBranches = () => [...new Set(parts().answer?.nodes.flatMap(({ state }) => branchesOf(nameOf(state)).slice(0, 1)))];

onChange(() => {
  if (place.view === 'construction') return;
  if (drawing.subject !== subject()) drawing.control.abort();
  if (next?.subject !== subject()) next = null;
  if (next && (picture.subject !== subject() || !isPointedAt(frame))) showPicture(next);
  else if (picture.key && picture.topic !== topic()) showPicture(NO_PICTURE);
  drawIfNew();
  light();
  showBar();
  const shape = centreShape();
  if (shape && centre()[0] !== lastCentre && !isPointedAt(frame)) bringIntoSight(shape);
  if (!isPointedAt(frame)) lastCentre = centre()[0];
});

onPress(frame, '[role="button"]', ({ dataset: { key = '' } }) => {
  const [kind, name] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1)];
  if (kind === 'branch') go({ fold: [...place.fold, name] });
  else if (kind === 'fold') go({ fold: place.fold.filter((each) => !isSame(each, name)) });
  else if (place.view === 'problems') go({ view: 'graph', state: name });
  else choose(`${rootOf(place.channel)}.${name}`);
});
frame.addEventListener('focusin', ({ target }) => {
  if (target instanceof SVGGraphicsElement && target.matches(':focus-visible')) bringIntoSight(target);
});
frame.onpointerleave = changed;
byId('graph-all').onclick = () => go({ scope: place.scope === 'all' ? 'near' : 'all' });
byId('graph-fold').onclick = () => go(place.fold.length ? { fold: [] } : { fold: topBranches(), scope: 'all' });
new ResizeObserver(reframe).observe(frame);
