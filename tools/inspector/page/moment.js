// Finds the moment that the place names, and steps from one to the next.

/** @import {Run, Snapshot} from './types.js' */
import { app, changed, presentUs, question, shown } from './app.js';
import { Failure, ask, isPassing, messageOf, oneAtATime } from './ask.js';
import { PRESENT, go, place } from './place.js';

/** @type {(name: 'run' | 'seq' | 'time') => number | undefined} */
function numberIn(name) {
  if (place[name] === '') return undefined;
  if (/^\d{1,18}$/.test(place[name])) return Number(place[name]);
  throw new Failure(400, `The ${name} must be a whole number, and is '${place[name]}'.`);
}

/** @type {(run: number) => Promise<?{at: number, time: number}>} A run lasts until the next begins. Null if it goes on. */
async function endOfRun(run) {
  const [found, next] = (await ask('runs', { after: Math.max(0, run - 1), limit: 2 })).runs;
  if (found?.run !== run) throw new Failure(404, `There is no run ${run}. It may have been pruned.`);
  return next ? { at: found.last_seq, time: Math.max(found.last_us, next.started_us - 1) } : null;
}

/** @type {() => Promise<typeof app.moment>} */
async function findMoment() {
  const [run, at, time] = [numberIn('run'), numberIn('seq'), numberIn('time')];
  /** @type {?{at?: number, time?: number}} */
  let where = { at, time };
  if (at === undefined && time === undefined) where = run === undefined ? null : await endOfRun(run);
  if (!where) return null;
  // Without a time, the latest event would be shown under today's rules.
  where.time ??= (await ask('status', where)).time_us;
  const snapshot = await ask('status', where);
  return { snapshot, timeUs: Math.max(where.time, snapshot.time_us) };
}

const momentKey = () => JSON.stringify([app.epoch, place.run, place.seq, place.time, place.run && app.live?.run]);
const namesMoment = () => Boolean(place.run || place.seq || place.time);
let arrivedAt = '';

/** The place names a moment that cannot be asked for. */
export const isOutOfReach = () => app.offline !== '' && namesMoment() && momentKey() !== arrivedAt;

/** Resolves once `app.moment` is that of the place. */
export const arrive = oneAtATime(async () => {
  const [key, { epoch }] = [momentKey(), app];
  if (key === arrivedAt) return;
  try {
    const moment = await findMoment();
    if (epoch !== app.epoch) return;
    // One that is overtaken is still shown, so that a drag moves the page.
    app.moment = namesMoment() ? moment : null;
    arrivedAt = key;
  } catch (error) {
    if (isPassing(error) || key !== momentKey()) return;
    go(PRESENT, 'correct');
    app.mishap = `${messageOf(error)} This is the present.`;
  }
  changed();
});

/** @type {(where: {seq?: number, time?: number, note?: string}, gesture?: string) => void} */
export function travel({ seq, time, note = '' }, gesture) {
  go({ run: '', seq: String(seq ?? ''), time: String(time ?? ''), note }, gesture);
}

let steps = Promise.resolve();

/** @type {(step: () => Promise<void> | void) => void} Each starts where the last arrived, however quick the keys are. */
export function inTurn(step) {
  steps = steps.then(arrive).then(() => (app.live ? step() : undefined)).catch((error) => void messageOf(error));
}

/** A moment is always at the end of a move, so a step back must clear all of it. */
export const stepBack = () => inTurn(async () => {
  const { seq, time_us: timeUs } = shown();
  if (app.moment && app.moment.timeUs > timeUs) return travel({ seq }, 'step');
  const [event] = (await ask('history', { before: seq + 1, limit: 1 })).events;
  const before = (event?.batch ?? seq) - 1;
  if (before >= app.kept.seq) travel({ seq: before }, 'step');
});

export const stepOn = () => inTurn(() => {
  if (!app.moment) return;
  if (shown().seq < /** @type {Snapshot} */ (app.live).seq) travel({ seq: shown().seq + 1 }, 'step');
  else go(PRESENT, 'step');
});

const runAndNext = question('runs');

/** @type {() => (Run & {endUs: number}) | undefined} The run of the moment, with its end. */
export function shownRun() {
  const number = shown().run;
  const isListed = app.runs.some(({ run }) => run === number);
  const runs = isListed ? app.runs : (runAndNext({ after: Math.max(0, number - 1), limit: 2 }).answer?.runs ?? []);
  const index = runs.findIndex(({ run }) => run === number);
  if (index < 0) return undefined;
  const next = runs[index + 1];
  return { ...runs[index], endUs: next ? Math.max(runs[index].last_us, next.started_us - 1) : presentUs() };
}
