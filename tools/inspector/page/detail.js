// One channel up close: its time, cause, stack and data, and the controls that change it.

/** @import {Entry} from './types.js' */
import { app, entryOf, mayChange, onChange, question, short, shown } from './app.js';
import { announce, change } from './changes.js';
import './chips.js';
import { byId, field, setEnabled, setText, show, tail } from './dom.js';
import { dataText, duration } from './format.js';
import { onPress } from './gestures.js';
import { go, place } from './place.js';
import './rules.js';
import './way.js';
import { timeInState, whyOf } from './words.js';

const askLastChange = question('history');
const askCan = { back: question('can_back'), revert: question('can_revert') };

/** @type {(entry: Entry) => string} */
function timeText(entry) {
  const { channel, state, held, timeout } = entry;
  const spent = state ? `${duration(timeInState(entry))}${held ? ', held' : ''}` : '–';
  if (!timeout) return spent;
  const goal = short(channel, timeout.go);
  if (timeout.remaining_us === 0) return `${spent} · its timeout to ${goal} is due`;
  return `${spent} · ${goal} in ${duration(timeout.remaining_us)}`;
}

/** @type {(entry: Entry) => string} */
function whyText({ channel, state, since_us: sinceUs }) {
  const before = app.moment && shown().seq + 1;
  const { answer } = askLastChange({ channel, before, limit: 1, explain: 1 }, sinceUs);
  if (!answer) return '';
  if (answer.events[0]) return whyOf(answer.events[0]);
  return state && app.kept.seq > 1 ? 'Its last change was pruned' : '–';
}

/** @type {(id: string, text: string) => void} */
function showFact(id, text) {
  setText(byId(id), text);
  byId(id).title = text;
}

/** @type {(method: 'back' | 'revert', label: string, target: ?string | undefined) => void} */
function showReturn(method, label, target) {
  const button = byId(method);
  const { channel } = place;
  const outcome = mayChange() ? askCan[method]({ channel }, shown().seq).answer : undefined;
  const isOffered = outcome?.code === 'success';
  setEnabled(button, isOffered);
  button.dataset.why = outcome?.message ?? '';
  button.title = isOffered ? `${label} to ${short(channel, target ?? null)}` : button.dataset.why;
}

onChange(() => {
  const entry = entryOf();
  const name = short(entry.channel, entry.state);
  const stack = (entry.stack ?? []).map((tag) => short(entry.channel, tag));
  byId('detail').dataset.channel = place.channel;
  setText(byId('detail-title'), place.channel);
  show(byId('detail-state'), name, () => [tail(name)]);
  showFact('fact-time', timeText(entry));
  showFact('fact-why', whyText(entry));
  showFact('fact-data', entry.data ? dataText(entry.data) : '–');
  show(byId('fact-stack'), stack, () => [stack.length ? tail(stack.join(' › ')) : '–']);
  showReturn('back', 'Back', entry.stack?.at(-1));
  showReturn('revert', 'Revert', entry.previous);
});

onPress(byId('detail'), '#back, #revert', (button) => {
  if (!button.ariaDisabled) change(button.id === 'back' ? 'back' : 'revert', { channel: place.channel, expect: entryOf().state ?? '' });
  else if (button.dataset.why) announce(button.dataset.why);
});

byId('go').onsubmit = async (event) => {
  event.preventDefault();
  const { channel } = place;
  const tag = field('go-state').value.trim();
  if (!tag) return;
  field('go-state').value = '';
  const isDone = mayChange() && (await change('set', { channel, tag }));
  if (channel === place.channel) go({ state: isDone ? '' : short(channel, tag) });
};
