// What is known of the place, and how the views hear that it changed.

/** @import {Answers, Entry, Run, Snapshot} from './types.js' */
/** @import {Params} from './ask.js' */
import { ask, isPassing, messageOf, oneAtATime } from './ask.js';
import { shorten } from './format.js';
import { CHANNELS, place } from './place.js';

export const app = {
  /** Goes up whenever what was loaded can no longer be trusted: another instance, or a reconnection. */
  epoch: 0,
  readOnly: true,
  recording: false,
  /** The daemon lacks the instance, and this is how it would start. */
  absent: false,
  /** Why nothing can be asked, or empty. */
  offline: '',
  /** What the user last asked for in vain, or empty. */
  mishap: '',
  /** @type {?Snapshot} */
  live: null,
  /** @type {?{snapshot: Snapshot, timeUs: number}} The past that is on show, if any. */
  moment: null,
  /** The latest marker and refusal: a text that changes with each, and the later one's time. */
  notes: { version: '', timeUs: 0 },
  /** The first event that has not been pruned. */
  kept: { seq: 1, timeUs: 0 },
  /** @type {Run[]} The latest ones. */
  runs: [],
  /** @type {?Answers['config']} */
  config: null,
};

/** @type {{update: () => void, always: boolean}[]} */
const views = [];
let isDue = false;

/** @type {(update: () => void, always?: boolean) => void} Unless `always`, only while there is a snapshot to show. */
export function onChange(update, always = false) {
  views.push({ update, always });
}

export function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const { update, always } of views) if (always || app.live) update();
  });
}

/** @type {(message: string) => void} */
export function tellMishap(message) {
  app.mishap = message;
  changed();
}

/** @type {() => Snapshot} */
export const shown = () => app.moment?.snapshot ?? /** @type {Snapshot} */ (app.live);

/** @type {(snapshot?: Snapshot, channel?: string) => Entry} */
export const entryOf = (snapshot = shown(), channel = place.channel) => snapshot.channels[CHANNELS.indexOf(channel)];

export const isPast = () => app.moment !== null || place.seq !== '' || place.time !== '';
export const isDrivable = () => app.live !== null && !app.readOnly && !app.offline;
export const mayChange = () => isDrivable() && !isPast();

/** @type {() => number} The present; in a recording, its end. */
export const presentUs = () => Math.max(app.live?.time_us ?? 0, app.notes.timeUs, app.recording ? 0 : Date.now() * 1000);

/** @type {(channel: ?string) => string} */
export const rootOf = (channel) => (app.live && channel ? (entryOf(shown(), channel)?.root ?? '') : '');

/** @type {(channel: ?string, tag: ?string) => string} */
export const short = (channel, tag) => shorten(tag, rootOf(channel));

/** @type {() => Params} What makes a question about the rules one about those of the moment on show. */
export const rulesOnShow = () => (app.moment ? { revision: shown().config_revision } : { live: shown().config_revision });

/** @type {() => Params} The same, for a question that also depends on the states. */
export const statesOnShow = () => ({ ...rulesOnShow(), at: app.moment?.snapshot.seq });

/**
 * Makes a function that gives the answer to just those params, or nothing while that is on its way: never the answer
 * to other params. A new `version` asks again, and the last answer stands meanwhile; `key` tells them apart. A slow
 * question is abandoned when it is no longer wanted.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {{isSlow?: boolean}} [options]
 * @returns {(params: Params, version?: unknown) => {answer?: Answers[Name], problem?: string, key?: string}}
 */
export function question(name, { isSlow = false } = {}) {
  let wanted = { subject: '', key: '', params: /** @type {Params} */ ({}) };
  /** @type {{subject: string, key: string, answer?: Answers[Name], problem?: string}} */
  let held = { subject: '', key: '' };
  let asking = new AbortController();
  const load = oneAtATime(async () => {
    const { subject, key, params } = wanted;
    if (key === held.key) return;
    asking = new AbortController();
    try {
      held = { subject, key, answer: await ask(name, params, { signal: asking.signal }) };
    } catch (error) {
      if (isPassing(error)) return;
      held = { subject, key, problem: messageOf(error) };
    }
    changed();
  });
  return (params, version) => {
    const subject = JSON.stringify([app.epoch, params]);
    if (isSlow && subject !== wanted.subject) asking.abort();
    wanted = { subject, key: JSON.stringify([subject, version]), params };
    if (!app.offline) load();
    if (held.subject === subject) return held;
    return app.offline ? { problem: 'This cannot be shown until the daemon is back.' } : {};
  };
}
