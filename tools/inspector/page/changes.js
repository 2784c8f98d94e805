// Changes the live game, and says what came of it for as long as that holds.

/** @import {Outcome, Snapshot} from './types.js' */
/** @import {Params} from './ask.js' */
import { app, changed, entryOf, isPast, onChange, short, shown } from './app.js';
import { ask, messageOf } from './ask.js';
import { byId, setText } from './dom.js';
import { clock } from './format.js';
import { place } from './place.js';

/** @type {?{epoch: number, channel: string, snapshot: Snapshot, isGood: boolean, text: string}} */
let verdict = null;
let isBusy = false;

/** @type {(text: string, snapshot?: Snapshot, isGood?: boolean) => void} */
export function announce(text, snapshot = shown(), isGood = false) {
  const said = `${isGood ? '✓' : '✕'} ${clock(Date.now() * 1000, false)} ${text}`;
  verdict = { epoch: app.epoch, channel: place.channel, snapshot, isGood, text: said };
  byId('detail-side').scrollTop = 0;
  changed();
}

/**
 * Resolves to whether it was done. While one change is on its way, another is not sent.
 * @type {(method: 'set' | 'revert' | 'back' | 'restore', params: Params) => Promise<boolean>}
 */
export async function change(method, params) {
  if (isBusy) return false;
  isBusy = true;
  const { channel, instance } = place;
  /** @type {Outcome} */
  const outcome = await ask(method, { ...params, outcome: 1 }).catch((error) => ({ code: 'error', message: messageOf(error) }));
  isBusy = false;
  const isDone = outcome.code === 'success';
  if (!app.live || channel !== place.channel || instance !== place.instance) return isDone;
  const snapshot = outcome.snapshot ?? app.live;
  const moved = String(params.channel ?? channel);
  const reached = `${moved} is in ${short(moved, entryOf(snapshot, moved).state)}.`;
  announce(isDone ? reached : (outcome.message ?? outcome.code), snapshot, isDone);
  return isDone;
}

function holds() {
  if (!verdict || verdict.channel !== place.channel || isPast() || app.offline) return false;
  const [then, now] = [verdict.snapshot, shown()];
  // A first change makes the instance, which is a new epoch.
  if (then.instance !== now.instance || app.epoch > verdict.epoch + 1) return false;
  if (now.seq < then.seq) return true;
  return now.config_revision === then.config_revision && entryOf(now).since_us === entryOf(then).since_us;
}

onChange(() => {
  if (!holds()) verdict = null;
  byId('verdict').className = verdict?.isGood ? 'good' : 'bad';
  setText(byId('verdict'), verdict?.text ?? '');
});
