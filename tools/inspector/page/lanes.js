// What each lane of the timeline holds over a span of time, at a cost that does not depend on how much happened.

/** @import {Item} from './entries.js' */
import { ask } from './ask.js';
import { markerItem, refusalItem } from './entries.js';
import { CHANNELS } from './place.js';

/** @typedef {{start: number, end: number, state: ?string, busy?: boolean}} Stretch */

const MOST_EXACT = 2000;
const SAMPLES = 256;
export const MOST_FLAGS = 1000;

/** @type {(lane: Stretch[], start: number, state: ?string, busy?: boolean) => void} */
function begin(lane, start, state, busy) {
  const last = lane.at(-1);
  if (last) last.end = start;
  lane.push({ start, end: Infinity, state, busy });
}

/** @type {(lanes: Stretch[][], start: number, end: number) => Promise<void>} */
async function addSampled(lanes, start, end) {
  const { samples } = await ask('samples', { start, end, count: SAMPLES });
  const step = (end - start) / (SAMPLES - 1);
  lanes.forEach((lane, channel) => {
    for (let i = 1; i < samples.length; i++) {
      const since = samples[i].since_us[channel];
      if (since === samples[i - 1].since_us[channel]) continue;
      // Whatever came between the two samples is unknown, and a state that is gone by the next is not worth drawing.
      if (!lane.at(-1)?.busy) begin(lane, start + (i - 1) * step, null, true);
      if ((samples[i + 1]?.since_us[channel] ?? since) === since) begin(lane, since, samples[i].states[channel]);
    }
  });
}

/** @type {(start: number, end: number) => Promise<Stretch[][]>} */
export async function loadLanes(start, end) {
  const [first, last] = (await ask('samples', { start, end, count: 2 })).samples;
  /** @type {Stretch[][]} */
  const lanes = first.states.map((state, channel) => [{ start: first.since_us[channel], end: Infinity, state }]);
  if (last.seq - first.seq > MOST_EXACT) {
    await addSampled(lanes, start, end);
  } else if (last.seq > first.seq) {
    const { events } = await ask('history', { after: first.seq, before: last.seq + 1, limit: MOST_EXACT });
    for (const event of events) begin(lanes[CHANNELS.indexOf(event.channel)], event.time_us, event.to);
  }
  return lanes;
}

/** @type {(run: number, start: number, end: number) => Promise<{flags: Item[], more: boolean}>} The latest, oldest first. */
export async function loadFlags(run, start, end) {
  const span = { run, after_time_us: Math.max(0, start - 1), before_time_us: end + 1, newest: 1, limit: MOST_FLAGS };
  const [marked, refused] = await Promise.all([ask('markers', span), ask('refusals', span)]);
  const flags = [...marked.markers.map(markerItem), ...refused.refusals.map(refusalItem)];
  return { flags: flags.sort((a, b) => a.timeUs - b.timeUs), more: marked.more || refused.more };
}
