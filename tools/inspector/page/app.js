// What the page is looking at, and how it asks the inspector.

/** @import {Answers, Snapshot, Run, Marker, Refusal} from './types.js' */
import { CHANNELS, shorten } from './format.js';

export const app = {
  /** Empty for the instance that the inspector started on. */
  instance: '',
  /** Goes up whenever what was loaded can no longer be trusted: a new instance, or a reconnection. */
  epoch: 0,
  readOnly: true,
  recording: false,
  offline: false,
  /** @type {?Snapshot} */
  live: null,
  /** @type {?{snapshot: Snapshot, timeUs: number}} The past that is on show, if any. */
  moment: null,
  /** A run's number, or 0 to follow the current one. */
  run: 0,
  /** @type {Run[]} */
  runs: [],
  /** @type {Marker[]} */
  markers: [],
  /** @type {Refusal[]} */
  refusals: [],
  /** The channel whose detail is open, or empty. */
  channel: '',
};

export class Failure extends Error {
  /**
   * @param {number} status HTTP's; 0 if the inspector itself did not answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Record<string, string | number | null | undefined>} [params]
 * @param {string} [body]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, params = {}, body) {
  const query = new URLSearchParams({ instance: app.instance });
  for (const [key, value] of Object.entries(params)) {
    if (value !== null && value !== undefined) query.set(key, String(value));
  }
  const method = ['set', 'revert', 'dot'].includes(name) ? 'POST' : 'GET';
  const response = await fetch(`api/${name}?${query}`, { method, body }).catch(() => {
    throw new Failure(0, 'The inspector has stopped. Start it again with "gameflow inspect".');
  });
  if (!response.ok) throw new Failure(response.status, await response.text());
  return response.json();
}

/** @type {(error: unknown) => string} */
export function messageOf(error) {
  if (error instanceof Failure) return error.message;
  throw error;
}

/**
 * Wraps a loader so that it never overlaps itself: calls that come meanwhile cause one more run. A failure is left
 * for the next poll to report.
 * @type {(load: () => Promise<void>) => () => Promise<void>}
 */
export function oneAtATime(load) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await load().catch(messageOf);
      }
    } finally {
      running = false;
    }
  };
}

/** @type {(() => void)[]} */
const views = [];

/** @type {(update: () => void) => void} */
export function onChange(update) {
  views.push(update);
}

export function changed() {
  if (app.live) for (const update of views) update();
}

/** @type {() => Snapshot} */
export const shown = () => app.moment?.snapshot ?? /** @type {Snapshot} */ (app.live);

/** @type {() => number} The present; in a recording, its end. */
export const presentUs = () =>
  Math.max(app.live?.time_us ?? 0, app.markers.at(-1)?.time_us ?? 0, app.recording ? 0 : Date.now() * 1000);

/** @type {() => Run | undefined} */
export const shownRun = () => app.runs.find(({ run }) => run === (app.run || app.live?.run));

/** @type {(channel: ?string) => string} */
export const rootOf = (channel) => app.live?.channels[CHANNELS.indexOf(channel ?? '')]?.root ?? '';

/** @type {(channel: ?string, tag: ?string) => string} */
export const short = (channel, tag) => shorten(tag, rootOf(channel));

/** @type {?{at?: number, time?: number}} */
let destination = null;

const arrive = oneAtATime(async () => {
  const wanted = destination;
  if (!wanted) return;
  const snapshot = await ask('status', wanted);
  if (!destination) return;
  app.moment = { snapshot, timeUs: wanted.time ?? snapshot.time_us };
  changed();
});

/** @type {(where: {at?: number, time?: number}) => void} */
export function travel(where) {
  destination = where;
  arrive();
}

export function returnToPresent() {
  destination = app.moment = null;
  app.run = 0;
  changed();
}
