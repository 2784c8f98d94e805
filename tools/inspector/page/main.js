// Polls the inspector, and looks after the header, the notices and the footer.

/** @import {Diagnostic, Instance, Snapshot} from './types.js' */
import { Failure, app, ask, changed, messageOf, onChange, returnToPresent, shown, travel } from './app.js';
import './channels.js';
import './construction.js';
import './detail.js';
import { byId, el, field, setOptions, setText, show } from './dom.js';
import { clock, day, zone } from './format.js';
import './history.js';
import './timeline.js';

const POLL_MS = 120;
const SLOW_POLL_MS = 1000;
const MOST_RUNS = 500;
const MOST_MARKERS = 5000;
const MOST_REFUSALS = 256;

/** @type {Instance[]} */
let instances = [];
let reconnections = 0;
let slowPollAt = 0;
let configRevision = 0;
/** The daemon lacks the instance on show. */
let absent = false;

function forgetAll() {
  Object.assign(app, { epoch: app.epoch + 1, runs: [], markers: [], refusals: [] });
  slowPollAt = 0;
  returnToPresent();
}

/** @type {(diagnostic: Diagnostic) => HTMLElement} */
function diagnosticLine({ file, line, column, severity, message }) {
  const place = line ? `${file}:${line}:${column}` : file || 'configuration';
  return el('p', {}, `${place}: ${severity === 'note' ? 'note: ' : ''}${message}`);
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

async function showConfigStatus() {
  const { revision, diagnostics, warnings = [] } = await ask('config');
  configRevision = revision;
  byId('diagnostics').hidden = !diagnostics.some(({ severity }) => severity === 'error');
  show(byId('diagnostics'), diagnostics, () => [
    el('b', {}, 'The last save was not applied. The old rules are still in force.'),
    ...diagnostics.map(diagnosticLine),
  ]);
  const notes = warnings.filter(({ severity }) => severity === 'note').length;
  const counts = [];
  if (warnings.length > notes) counts.push(counted(warnings.length - notes, 'warning'));
  if (notes) counts.push(counted(notes, 'note'));
  byId('warnings').hidden = !warnings.length;
  setText(byId('warning-count'), `The configuration in force has ${counts.join(' and ')}.`);
  show(byId('warning-list'), warnings, () => warnings.map(diagnosticLine));
}

/**
 * One that has come again replaces its earlier self.
 * @type {(fresh: typeof app.refusals) => typeof app.refusals}
 */
function withRefusals(fresh) {
  const ids = new Set(fresh.map(({ id, number }) => id ?? number));
  return [...app.refusals.filter(({ id, number }) => !ids.has(id ?? number)), ...fresh].slice(-MOST_REFUSALS);
}

async function poll() {
  const { epoch } = app;
  const [live, source, { refusals }, { markers }] = await Promise.all([
    ask('status'), ask('source'),
    ask('refusals', { after: app.refusals.at(-1)?.number }), ask('markers', { after: app.markers.at(-1)?.id }),
  ]);
  if (source.reconnections !== reconnections) forgetAll();
  reconnections = source.reconnections;
  if (performance.now() >= slowPollAt || live.run !== app.live?.run) {
    const [listed, { runs }] = await Promise.all([
      ask('instances'), ask('runs', { after: Math.max(0, live.run - MOST_RUNS) }), showConfigStatus(),
    ]);
    if (epoch !== app.epoch) return;
    instances = listed.instances;
    app.runs = runs;
    slowPollAt = performance.now() + SLOW_POLL_MS;
  }
  if (epoch !== app.epoch) return;
  absent = source.stand_in && !app.instance;
  Object.assign(app, {
    live,
    readOnly: source.read_only,
    recording: source.recording,
    refusals: withRefusals(refusals),
    markers: [...app.markers, ...markers].slice(-MOST_MARKERS),
  });
}

/** @type {(error: unknown) => string} */
function explain(error) {
  const status = error instanceof Failure ? error.status : -1;
  if (status === 404 && app.instance) {
    app.instance = '';
    forgetAll();
  }
  return status === 503 ? `The daemon is gone. This page recovers by itself when it is back. ${messageOf(error)}` : messageOf(error);
}

async function keepPolling() {
  for (;;) {
    const problem = await poll().then(() => '', explain);
    app.offline = problem !== '';
    setText(byId('offline'), problem);
    byId('offline').hidden = !app.offline;
    document.body.classList.toggle('offline', app.offline);
    changed();
    await new Promise((resolve) => setTimeout(resolve, app.recording || document.hidden ? SLOW_POLL_MS : POLL_MS));
  }
}

/** @type {() => string[]} The badge's style and words. */
function mode() {
  if (app.offline) return ['bad', '✕ Disconnected'];
  if (app.moment) return ['warn', `◷ ${day(app.moment.timeUs)} ${clock(app.moment.timeUs)}, after event ${shown().seq}`];
  if (app.recording) return ['dim', '▣ Recording'];
  return ['good', app.readOnly ? '● Live, read-only' : '● Live'];
}

onChange(() => {
  const live = /** @type {Snapshot} */ (app.live);
  const [style, words] = mode();
  byId('mode').className = `badge ${style}`;
  setText(byId('mode'), words);
  byId('back').hidden = !app.moment;
  setText(byId('back'), app.recording ? 'Back to the end' : 'Back to the present');
  const names = instances.map(({ name }) => [name]);
  setOptions('instance', absent ? [['', `${live.instance} (not there yet)`], ...names] : names,
    absent ? '' : app.instance || live.instance);
  byId('absent').hidden = !absent;
  setText(byId('absent'), `There is no instance '${live.instance}' yet. This is how it would start; a game or a change makes it.`);
  setOptions('run', app.runs.toReversed().map(({ run, label, started_us: startedUs }) => [
    String(run === live.run ? 0 : run),
    `${run}${run === live.run ? ' (current)' : ''} · ${label ?? `${day(startedUs)} ${clock(startedUs, false)}`}`,
  ]), String(app.run));
  const active = shown().channels.filter(({ state }) => state).length;
  const kept = live.seq + 1 - (instances.find(({ name }) => name === live.instance)?.first_seq ?? 1);
  setText(byId('counts'), `${active} of 8 channels active · ${kept.toLocaleString('en')} history entries`);
  setText(byId('zone'), `Times are ${zone(app.moment?.timeUs ?? live.time_us)}`);
  setText(byId('revision'), `Config revision ${absent ? configRevision : shown().config_revision}`);
});

byId('instance').oninput = () => {
  app.instance = field('instance').value;
  forgetAll();
};

byId('run').oninput = () => {
  const run = app.runs.find((each) => each.run === Number(field('run').value));
  if (!run) return returnToPresent();
  app.run = run.run;
  travel({ at: run.last_seq });
};

byId('back').onclick = returnToPresent;
document.onkeydown = (event) => {
  if (event.key === 'Escape') returnToPresent();
};

const VIEWS = ['flow', 'construction'];
for (const chosen of VIEWS) {
  byId(`show-${chosen}`).onclick = () => {
    for (const name of VIEWS) {
      byId(name).hidden = name !== chosen;
      byId(`show-${name}`).ariaPressed = String(name === chosen);
    }
    changed();
  };
}

/** @type {(theme: string) => void} */
function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  setText(byId('theme'), theme === 'dark' ? '☀ Light' : '☾ Dark');
  changed();
}

byId('theme').onclick = () => {
  localStorage.theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  useTheme(localStorage.theme);
};
useTheme(localStorage.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'));
keepPolling();
