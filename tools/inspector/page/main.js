// Polls the inspector for what every view needs.

import { app, changed } from './app.js';
import { Failure, ask, messageOf, oneAtATime } from './ask.js';
import './cards.js';
import './construction.js';
import './detail.js';
import './frame.js';
import './graph.js';
import './history.js';
import { listInstances } from './instances.js';
import { arrive } from './moment.js';
import { onMove, place } from './place.js';
import './problems.js';
import './run-actions.js';
import './timeline.js';

const POLL_MS = 120;
const SLOW_POLL_MS = 1000;
const MOST_RUNS = 500;

let instance = place.instance;
let reconnections = -1;
let slowPollAt = 0;

/** @type {(run: number, seq: number, timeUs: number) => Promise<Partial<typeof app>>} */
async function slowFacts(run, seq, timeUs) {
  const [{ runs }, { events: [first] }, config] = await Promise.all([
    ask('runs', { after: Math.max(0, run - MOST_RUNS) }), ask('history', { oldest: 1, limit: 1 }), ask('config'),
  ]);
  return { runs, config, kept: { seq: first?.seq ?? seq + 1, timeUs: first?.time_us ?? timeUs } };
}

async function pollInstance() {
  const asked = instance;
  const [live, source, { refusals: [refusal] }, { markers: [marker] }] = await Promise.all([
    ask('status'), ask('source'), ask('refusals', { newest: 1, limit: 1 }), ask('markers', { newest: 1, limit: 1 }),
  ]);
  const isNew = source.reconnections !== reconnections;
  const isSlow = isNew || performance.now() >= slowPollAt || live.run !== app.live?.run ||
    live.config_revision !== app.live.config_revision;
  const facts = isSlow ? await slowFacts(live.run, live.seq, live.time_us) : {};
  if (asked !== instance) return;
  if (isNew) app.epoch++;
  reconnections = source.reconnections;
  // A link to the past must not first show the present.
  if (!app.live) await arrive();
  if (asked !== instance) return;
  Object.assign(app, facts, {
    live,
    readOnly: source.read_only,
    recording: source.recording,
    absent: source.stand_in && !instance,
    notes: { version: `${marker?.id} ${refusal?.number}`, timeUs: Math.max(marker?.time_us ?? 0, refusal?.time_us ?? 0) },
  });
  arrive();
}

/** @type {(error: unknown) => string} */
function explain(error) {
  const status = error instanceof Failure ? error.status : -1;
  if (status === 404 && instance) {
    app.live = null;
    return `There is no instance '${instance}'. Choose another, or wait for a game to make it.`;
  }
  if (status === 503) return `The daemon is gone. This page recovers by itself when it is back. ${messageOf(error)}`;
  return messageOf(error);
}

const poll = oneAtATime(async () => {
  const isSlow = performance.now() >= slowPollAt;
  if (isSlow) await listInstances();
  app.offline = await pollInstance().then(() => '', explain);
  if (isSlow) slowPollAt = performance.now() + SLOW_POLL_MS;
  changed();
});

onMove(() => {
  app.mishap = '';
  if (place.instance === instance) {
    arrive();
  } else {
    instance = place.instance;
    Object.assign(app, { epoch: app.epoch + 1, live: null, moment: null, runs: [] });
    poll();
  }
  changed();
});

for (;;) {
  await poll();
  await new Promise((resolve) => setTimeout(resolve, app.recording || document.hidden ? SLOW_POLL_MS : POLL_MS));
}
