// How the page asks the inspector.

/** @import {Answers} from './types.js' */
import { place } from './place.js';

/** @typedef {Record<string, string | number | null | undefined>} Params */

const POSTED = ['set', 'revert', 'back', 'mark', 'restore', 'dot'];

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

/** @type {(name: string, params: Params, request?: RequestInit) => Promise<Response>} */
export async function send(name, params, request = {}) {
  const query = new URLSearchParams({ instance: place.instance });
  for (const [key, value] of Object.entries(params)) {
    if (value !== null && value !== undefined) query.set(key, String(value));
  }
  const method = POSTED.includes(name) ? 'POST' : 'GET';
  const response = await fetch(`api/${name}?${query}`, { method, ...request }).catch(stopped);
  if (!response.ok) throw new Failure(response.status, await response.text().catch(stopped));
  return response;
}

/** @type {() => never} */
export function stopped() {
  throw new Failure(0, 'The inspector has stopped. Start it again with "gameflow inspect".');
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Params} [params]
 * @param {RequestInit} [request]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, params = {}, request = {}) {
  return (await send(name, params, request)).json().catch(stopped);
}

/** @type {(error: unknown) => string} */
export function messageOf(error) {
  if (error instanceof Failure) return error.message;
  throw error;
}

/** @type {(error: unknown) => boolean} No one answered, so the same question may do better later. */
export const isPassing = (error) => error instanceof Failure && [0, 503].includes(error.status);

/**
 * Wraps a loader so that it never overlaps itself: calls that come meanwhile cause one more run, and all wait for
 * that. A failure is left for the next poll to report.
 * @type {(load: () => Promise<void>) => () => Promise<void>}
 */
export function oneAtATime(load) {
  /** @type {?Promise<void>} */
  let running = null;
  let again = false;
  const run = async () => {
    try {
      await null;
      while (again) {
        again = false;
        await load().catch(messageOf);
      }
    } finally {
      running = null;
    }
  };
  return () => {
    again = true;
    running ??= run();
    return running;
  };
}
