// The header and the footer. Neither changes its size, so that nothing between them moves.

import { app, changed, onChange, shown } from './app.js';
import { byId, field, setEnabled, setOptions, setText } from './dom.js';
import { clock, counted, day, placeOf, zone } from './format.js';
import { isOutOfReach, shownRun } from './moment.js';
import { PRESENT, go, place } from './place.js';

/** @type {() => string[]} The badge's style and words. */
function mode() {
  if (app.offline) return ['bad', app.live ? '✕ Disconnected' : '✕ Nothing to show'];
  if (!app.live) return ['dim', ''];
  if (app.moment) return ['warn', `◷ ${clock(app.moment.timeUs)} · seq ${shown().seq}`];
  if (app.recording) return ['dim', '▣ Recording'];
  return ['good', app.readOnly ? '● Live, read-only' : '● Live'];
}

/** @type {() => string[]} The style and words of what matters most. */
function notice() {
  const error = app.config?.diagnostics.find(({ severity }) => severity === 'error');
  if (app.live && isOutOfReach()) return ['bad', `This moment cannot be shown now; Esc leaves it. ${app.offline}`];
  if (app.offline || app.mishap) return ['bad', app.offline || app.mishap];
  if (error) return ['bad', `The last save was not applied, so the old rules are in force. ${placeOf(error)}: ${error.message}`];
  if (!app.absent) return ['', ''];
  return ['warn', `There is no instance '${app.live?.instance}' yet. This is how it would start; a game or a change makes it.`];
}

function showRuns() {
  const run = shownRun();
  const runs = run && !app.runs.some((each) => each.run === run.run) ? [run, ...app.runs] : app.runs;
  setOptions('run', runs.toReversed().map(({ run: number, label, started_us: startedUs }) => [
    String(number), `Run ${number} · ${label ?? `${day(startedUs)} ${clock(startedUs, false)}`}`,
  ]), String(shown().run));
}

onChange(() => {
  const [style, words] = mode();
  byId('mode').className = style;
  byId('mode').title = app.moment ? day(app.moment.timeUs) : '';
  setText(byId('mode'), words);
  const [noticeStyle, text] = notice();
  byId('notice').className = noticeStyle;
  byId('notice').title = text;
  setText(byId('notice'), text);
  document.body.dataset.view = place.view;
  document.body.classList.toggle('offline', app.offline !== '');
  document.body.classList.toggle('empty', !app.live || isOutOfReach());
  document.body.classList.toggle('read-only', app.readOnly);
  for (const tab of byId('views').children) tab.ariaPressed = String(tab.id === `show-${place.view}`);
  setEnabled(byId('present'), app.moment !== null || isOutOfReach());
  setText(byId('present'), app.recording ? 'To the end' : 'To the present');
}, true);

onChange(() => {
  showRuns();
  const active = shown().channels.filter(({ state }) => state).length;
  const kept = (app.live?.seq ?? 0) + 1 - app.kept.seq;
  setText(byId('counts'), `${active} of 8 channels active · ${counted(kept, 'event')}`);
  setText(byId('zone'), `Times are ${zone(app.moment?.timeUs ?? shown().time_us)}`);
  const revision = app.absent ? app.config?.revision : shown().config_revision;
  const isOld = app.moment && revision !== app.live?.config_revision;
  setText(byId('revision'), `Rules of revision ${revision}${isOld ? `, now ${app.live?.config_revision}` : ''}`);
  byId('revision').className = isOld ? 'warn' : '';
});

byId('run').oninput = () => {
  const run = field('run').value;
  go({ ...PRESENT, run: Number(run) === app.live?.run ? '' : run });
};
byId('present').onclick = () => go(PRESENT);
for (const tab of byId('views').querySelectorAll('button')) tab.onclick = () => go({ view: tab.id.slice('show-'.length) });

document.onkeydown = ({ key, target }) => {
  const hasOwnUse = /** @type {Element} */ (target).closest('input, select, dialog');
  if (key === 'Escape' && !hasOwnUse) go(PRESENT);
};

/** @type {(theme: string) => void} */
function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  setText(byId('theme'), theme === 'dark' ? '☀' : '☾');
  changed();
}

byId('theme').onclick = () => {
  localStorage.theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  useTheme(localStorage.theme);
};
useTheme(localStorage.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'));
