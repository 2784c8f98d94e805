// The channel's rules at the moment on show, with those that serve its state first.

/** @import {Condition, Rule} from './types.js' */
import { entryOf, onChange, question, rootOf, rulesOnShow, short } from './app.js';
import { breakable, byId, el, hint, show } from './dom.js';
import { isSame, isUnder, period } from './format.js';
import { place } from './place.js';

const MOST_SHOWN = 200;

const askRules = question('rules');

/** @type {(tags: string[], channel?: string) => string} */
const names = (tags, channel = place.channel) => tags.map((tag) => short(channel, tag)).join(', ');

/** @type {(word: string, conditions?: Condition[]) => string[]} */
const conditionLines = (word, conditions = []) =>
  conditions.map(({ channel, tags }) => `${word} ${channel}: ${names(tags, channel)}`);

/** @type {(rule: Rule) => boolean} */
function serves({ key }) {
  const { state } = entryOf();
  if (!key.endsWith('*')) return isSame(key, state);
  const branch = key === '*' ? rootOf(place.channel) : key.slice(0, -2);
  return !isSame(state, branch) && isUnder(state, branch);
}

/** @type {(rule: Rule) => (string | false | undefined)[]} */
const linesOf = (rule) => [
  rule.allow.length > 0 && `→ ${names(rule.allow)}`,
  rule.always_allow && `always → ${names(rule.always_allow)}`,
  rule.deny.length > 0 && `never ${names(rule.deny)}`,
  rule.default && `means ${names([rule.default])}`,
  rule.timeout && `after ${period(rule.timeout.after_us)} → ${names([rule.timeout.go])}`,
  ...(rule.sets ?? []).map(([channel, tag]) => `sets ${channel}: ${short(channel, tag)}`),
  ...conditionLines('requires', rule.requires),
  ...conditionLines('excludes', rule.excludes),
];

/** @type {(rule: Rule) => HTMLElement} */
function ruleBlock(rule) {
  const notes = [rule.terminal && 'terminal', rule.closed && 'closed', !rule.revert && 'no revert',
    rule.stack && `stack: ${rule.stack}`, rule.error_code !== undefined && `code ${rule.error_code}`];
  return el('div', { class: serves(rule) ? 'rule current' : 'rule', title: serves(rule) ? 'It serves this state' : null },
    el('b', {}, ...breakable(short(place.channel, rule.key))),
    ...notes.map((note) => note && el('span', { class: 'tag' }, note)),
    ...linesOf(rule).map((line) => line && el('div', {}, ...breakable(line))),
    el('div', { class: 'dim' }, [rule.description, rule.rule.join(', ')].filter(Boolean).join(' · ')));
}

onChange(() => {
  const asked = askRules({ channel: place.channel, ...rulesOnShow() });
  const list = byId('rules');
  show(list, [asked.key, asked.problem, entryOf().state], () => {
    if (!asked.answer) return [asked.problem && hint(asked.problem)];
    const { rules, hold_while: holds } = asked.answer;
    const ordered = [...rules.filter(serves), ...rules.filter((rule) => !serves(rule))];
    return [
      rules.length === 0 && hint('There are none, so every change is allowed.'),
      ...conditionLines('Its time is held while', holds).map(hint),
      ...ordered.slice(0, MOST_SHOWN).map(ruleBlock),
      rules.length > MOST_SHOWN && hint(`And ${rules.length - MOST_SHOWN} more.`),
    ];
  });
});
