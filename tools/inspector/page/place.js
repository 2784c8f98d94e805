// Where the page is. Every view follows this one place, and the address holds it.

const VIEWS = ['flow', 'graph', 'problems', 'construction'];
const GESTURE_MS = 1500;
// Browsers refuse to rewrite the address as often as a drag would.
const REWRITE_MS = 350;

const START = {
  /** Empty for the instance that the inspector started on. */
  instance: '',
  // The moment: the end of a run, or the event `seq`, or a time in microseconds, or that event as seen at that time.
  run: '',
  seq: '',
  time: '',
  /** The marker or refusal that the moment is about, as m3 or r7. */
  note: '',
  view: 'flow',
  channel: 'Global',
  /** The short name of the state to which the way is shown. */
  state: '',
  // The history's filters
  only: '',
  show: '',
  search: '',
  // The graph: near or all, and its folded branches
  scope: 'near',
  /** @type {string[]} */
  fold: [],
  // Problems
  finding: '',
  always: '',
  // The plan
  type: '',
  role: 'host',
  profile: '',
  level: '',
  world: '',
  asset: '',
};

/** @typedef {typeof START} Place */

export const CHANNELS = ['Global', 'UI', 'Characters', 'AI', 'Cameras', 'Systems', 'LevelLogic', 'Actors'];
export const PRESENT = { run: '', seq: '', time: '', note: '' };

/** @type {Readonly<Place>} */
export const place = { ...START };

/** @type {(text: string, words: string[]) => string | undefined} */
const wordFor = (text, words) => words.find((word) => word.toLowerCase() === text.trim().toLowerCase());

/** @type {() => Place} */
function inAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = { ...START, ...Object.fromEntries([...given].filter(([key]) => Object.hasOwn(START, key))) };
  return {
    ...read,
    fold: given.getAll('fold'),
    view: wordFor(read.view, VIEWS) ?? START.view,
    channel: wordFor(read.channel, CHANNELS) ?? START.channel,
    only: wordFor(read.only, CHANNELS) ?? '',
  };
}

function address() {
  const pairs = Object.entries(place).filter(([key, value]) => value !== START[/** @type {keyof Place} */ (key)])
    .flatMap(([key, value]) => [value].flat().map((each) => [key, each]));
  return pairs.length ? `#${new URLSearchParams(pairs)}` : location.pathname;
}

/** @type {(() => void)[]} */
const listeners = [];

/** @type {(listener: () => void) => void} */
export function onMove(listener) {
  listeners.push(listener);
}

let gesture = { name: '', at: 0 };
let rewriting = 0;

function rewrite() {
  if (rewriting) history.replaceState(null, '', address());
  clearTimeout(rewriting);
  rewriting = 0;
}

/**
 * Moves of one gesture in a row, such as a drag or typing, are one step for the browser's Back. A move whose gesture is
 * "correct" is no step at all.
 * @type {(changes: Partial<Place>, gestureName?: string) => void}
 */
export function go(changes, gestureName = '') {
  if (JSON.stringify({ ...place, ...changes }) === JSON.stringify(place)) return;
  const goesOn = gestureName !== '' && gestureName === gesture.name && performance.now() - gesture.at < GESTURE_MS;
  gesture = { name: gestureName, at: performance.now() };
  if (goesOn || gestureName === 'correct') {
    Object.assign(place, changes);
    rewriting ||= setTimeout(rewrite, REWRITE_MS);
  } else {
    rewrite();
    Object.assign(place, changes);
    history.pushState(null, '', address());
  }
  for (const listener of listeners) listener();
}

/** @type {(channel: string) => Partial<Place>} What was chosen in one channel means nothing in another. */
export const inChannel = (channel) => (channel === place.channel ? {} : { channel, state: '', fold: [], finding: '' });

Object.assign(place, inAddress());
addEventListener('popstate', () => {
  clearTimeout(rewriting);
  rewriting = 0;
  gesture = { name: '', at: 0 };
  Object.assign(place, inAddress());
  for (const listener of listeners) listener();
});
