// The eight cards.

/** @import {Entry} from './types.js' */
import { onChange, short, shown } from './app.js';
import { byId, el, setText, show, tail } from './dom.js';
import { duration } from './format.js';
import { oneTabStop } from './gestures.js';
import { CHANNELS, go, inChannel, place } from './place.js';
import { timeInState } from './words.js';

const LONG_NAME = 15;

const cards = CHANNELS.map((channel) => {
  const state = el('span', { class: 'state' });
  const since = el('span', { class: 'hint' });
  const card = el('button', { class: 'card', 'data-channel': channel },
    el('span', { class: 'name' }, channel), state, since);
  card.onclick = () => go(inChannel(channel));
  byId('channels').append(card);
  return { card, state, since };
});
const renewTabStop = oneTabStop(byId('channels'), '.card');

/** @type {(entry: Entry) => string} */
function summary(entry) {
  if (!entry.state) return '';
  return [
    duration(timeInState(entry)),
    entry.held && 'held',
    entry.timeout && `${duration(entry.timeout.remaining_us)} left`,
    entry.stack?.length && `${entry.stack.length} stacked`,
    entry.data && 'data',
  ].filter(Boolean).join(' · ');
}

onChange(() => {
  shown().channels.forEach((entry, index) => {
    const { card, state, since } = cards[index];
    const name = short(entry.channel, entry.state);
    show(state, name, () => [tail(name)]);
    setText(since, summary(entry));
    state.classList.toggle('long', name.length > LONG_NAME);
    state.classList.toggle('dim', !entry.state);
    card.ariaPressed = String(place.channel === entry.channel);
  });
  renewTabStop();
});
