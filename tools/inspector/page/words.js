// What several views say about states, changes and ways.

/** @import {Change, Entry, Step} from './types.js' */
import { app, presentUs, short } from './app.js';

/** @type {Record<string, string>} */
const HOW = {
  initial: 'The run began',
  revert: 'Reverted',
  force: 'Forced past the rules',
  rename: 'Renamed by a redirect',
  back: 'Went back',
  restore: 'Restored from a save',
  reenter: 'Entered again',
  follow: 'A follow-up',
  timeout: 'Timed out',
  set: 'Set',
};

/** @type {(entry: Entry) => number} */
export function timeInState({ elapsed_us: elapsedUs, since_us: sinceUs }) {
  const nowUs = app.moment?.timeUs ?? presentUs();
  return elapsedUs ?? nowUs - (sinceUs ?? nowUs);
}

/** @type {(event: Change) => string} The rule that made the change, or empty. */
export function causeOf({ cause, via }) {
  if (!cause) return '';
  const key = short(cause.channel, cause.key);
  return `${via === 'follow' ? `follows ${cause.channel} ${key}` : `timeout of ${key}`} (${cause.rule.join(', ')})`;
}

/** @type {(event: Change) => string} */
export function whyOf(event) {
  const cause = causeOf(event);
  if (cause) return cause[0].toUpperCase() + cause.slice(1);
  const how = HOW[event.via ?? event.kind] ?? event.via ?? event.kind;
  return event.source && event.via !== 'timeout' ? `${how}, by ${event.source}` : how;
}

/** @type {(step: Step) => string} */
export function stepText({ op, channel, tag }) {
  const state = short(channel, tag);
  if (op === 'wait') return `Wait for ${channel} to reach ${state}`;
  return op === 'back' ? `${channel} back to ${state}` : `${channel} to ${state}`;
}
