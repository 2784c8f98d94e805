// What can be done with the run and the moment: go to a seq, leave a marker, restore, and download.

import { app, isDrivable, mayChange, onChange, shown, tellMishap } from './app.js';
import { Failure, ask, messageOf, send, stopped } from './ask.js';
import { byId, el, field, setEnabled, setText } from './dom.js';
import { clock } from './format.js';
import { onPress } from './gestures.js';
import { PRESENT, go, place } from './place.js';

/** @type {(id: string) => Promise<boolean>} Whether the user agreed. */
function confirmIn(id) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === 'yes')));
}

async function mark() {
  if (!(await confirmIn('mark-dialog'))) return;
  await ask('mark', { text: field('mark-text').value });
  field('mark-text').value = '';
}

async function restore() {
  if (!app.moment) return;
  const [{ snapshot, timeUs }, { instance }] = [app.moment, place];
  setText(byId('restore-question'), `Every channel of '${snapshot.instance}' goes to the state, stack and data that it had ` +
    `at ${clock(timeUs)}, after event ${snapshot.seq} of run ${snapshot.run}. The game's own simulation is not restored.`);
  if (!(await confirmIn('restore-dialog'))) return;
  const outcome = await ask('restore', { instance, at: snapshot.seq, time: timeUs, outcome: 1 });
  if (outcome.code !== 'success') throw new Failure(409, `The game was not put there. ${outcome.message}`);
  go(PRESENT);
}

async function download() {
  const response = await send('recording', { run: shown().run });
  const name = /filename="([^"]+)"/.exec(response.headers.get('Content-Disposition') ?? '')?.[1];
  const href = URL.createObjectURL(await response.blob().catch(stopped));
  el('a', { href, download: name ?? 'run.gfrec' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

for (const [id, act] of Object.entries({ mark, restore, download })) {
  onPress(byId(id), 'button', (button) => {
    if (button.ariaDisabled) return;
    tellMishap('');
    act().catch((error) => tellMishap(messageOf(error)));
  });
}

// The second click of the double click that opened a dialog must not answer it.
for (const dialog of document.querySelectorAll('dialog')) {
  dialog.onclick = (event) => {
    if (event.detail > 1) event.preventDefault();
  };
}

byId('go-seq').onsubmit = (event) => {
  event.preventDefault();
  go({ ...PRESENT, seq: field('seq').value.replace(/[\s,#]/g, '') });
  field('seq').value = '';
};

onChange(() => {
  setEnabled(byId('mark'), mayChange());
  setEnabled(byId('restore'), isDrivable() && app.moment !== null);
  setEnabled(byId('download'), !app.offline && !app.absent);
});
