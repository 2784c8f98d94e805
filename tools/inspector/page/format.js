// Times and tags, as people read them.

/** @type {(number: number, width?: number) => string} */
const pad = (number, width = 2) => String(Math.floor(number)).padStart(width, '0');

/** @type {(timeUs: number, milliseconds?: boolean) => string} */
export function clock(timeUs, milliseconds = true) {
  const date = new Date(timeUs / 1000);
  const time = `${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}`;
  return milliseconds ? `${time}.${pad(date.getMilliseconds(), 3)}` : time;
}

/** @type {(timeUs: number) => string} */
export const day = (timeUs) =>
  new Date(timeUs / 1000).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });

/** @type {(timeUs: number) => string} The browser's zone at that time, such as UTC+01:00. */
export function zone(timeUs) {
  const minutesWest = new Date(timeUs / 1000).getTimezoneOffset();
  const minutes = Math.abs(minutesWest);
  return `UTC${minutesWest > 0 ? '-' : '+'}${pad(minutes / 60)}:${pad(minutes % 60)}`;
}

/** @type {(spanUs: number) => string} */
export function duration(spanUs) {
  const seconds = Math.max(0, spanUs) / 1e6;
  if (seconds < 60) return `${seconds.toFixed(1)}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${pad(seconds % 60)}s`;
  if (seconds < 86400) return `${Math.floor(seconds / 3600)}h ${pad((seconds / 60) % 60)}m`;
  return `${Math.floor(seconds / 86400)}d ${pad((seconds / 3600) % 24)}h`;
}

/** @type {(spanUs: number) => string} A span that someone wrote, such as a timeout's. */
export function period(spanUs) {
  if (spanUs % 36e8 === 0) return `${spanUs / 36e8}h`;
  if (spanUs % 6e7 === 0) return `${spanUs / 6e7}m`;
  return spanUs < 1e6 ? `${spanUs / 1e3}ms` : `${spanUs / 1e6}s`;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(data: Record<string, unknown>) => string} */
export const dataText = (data) => Object.entries(data).map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(', ');

/** @type {(diagnostic: {file: string, line: number, column: number}) => string} */
export const placeOf = ({ file, line, column }) => (line ? `${file}:${line}:${column}` : file || 'configuration');

/** @type {(text: string) => string} */
const fold = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** @type {(tag: ?string, other: ?string) => boolean} */
export const isSame = (tag, other) => fold(tag ?? '') === fold(other ?? '');

/** @type {(tag: ?string, branch: string) => boolean} */
export const isUnder = (tag, branch) => tag !== null && fold(`${tag}.`).startsWith(fold(`${branch}.`));

/** @type {(tag: ?string, root: string) => string} */
export function shorten(tag, root) {
  if (!tag) return 'none';
  return tag.length > root.length && isUnder(tag, root) ? tag.slice(root.length + 1) : tag;
}
