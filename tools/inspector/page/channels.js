// The eight cards.

import { app, changed, onChange, presentUs, short, shown } from './app.js';
import { byId, el, setText } from './dom.js';
import { CHANNELS, duration } from './format.js';

const cards = CHANNELS.map((channel) => {
  const state = el('span', { class: 'state' });
  const since = el('span', { class: 'hint' });
  const card = el('button', { class: 'card', 'data-channel': channel },
    el('span', { class: 'name' }, channel), state, since);
  card.onclick = () => {
    app.channel = app.channel === channel ? '' : channel;
    changed();
  };
  byId('channels').append(card);
  return { card, state, since };
});

onChange(() => {
  const nowUs = app.moment?.timeUs ?? presentUs();
  shown().channels.forEach((entry, index) => {
    const { card, state, since } = cards[index];
    const from = entry.previous ? `, from ${short(entry.channel, entry.previous)}` : '';
    setText(state, short(entry.channel, entry.state));
    setText(since, entry.state ? duration(nowUs - (entry.since_us ?? nowUs)) + from : '');
    state.classList.toggle('dim', !entry.state);
    card.title = entry.state ?? 'No state';
    card.ariaPressed = String(app.channel === entry.channel);
  });
});
