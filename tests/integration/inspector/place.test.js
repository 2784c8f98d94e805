// One place, which the address holds and every view follows.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { card, chip, equals, hides, isIn, node, painted, placeOf, sees, startGame, watchCanvas } from './game.js';

const ruleOf = (allow) => `channels: {AI: {initial: Idle, rules: {Idle: {allow: ${allow}}, ${allow}: {allow: Idle}}}}`;
const pawnOf = (speed) => `\nconstruction: {slots: {Character: {asset: Hero}}, assets: {Hero: {type: Character, walk_speed: ${speed}}}}`;

test('a link, a reload and Back all give the place', async (t) => {
  const game = await startGame(t);
  for (const state of ['First', 'Second']) game.cli('set', 'AI', state, '--instance', 'p2');
  const page = await game.open('#instance=p2&seq=3&channel=ai');
  await isIn(page, 'AI', 'First');
  await sees(page, '#detail-title', 'AI');
  await page.click('#present');
  await page.fill('#search', 'sec');
  await page.click('#show-construction');
  await page.selectOption('#plan-role', 'owner');
  const place = { instance: 'p2', view: 'construction', channel: 'AI', search: 'sec', role: 'owner' };
  await equals(() => placeOf(page), place);
  await page.reload();
  await isIn(page, 'AI', 'Second');
  await equals(() => page.inputValue('#plan-role'), 'owner');
  for (let i = 0; i < 2; i++) await page.goBack();
  await equals(() => page.inputValue('#search'), 'sec');
  for (let i = 0; i < 2; i++) await page.goBack();
  await isIn(page, 'AI', 'First');
  assert.equal(await page.inputValue('#search'), '');
});

test('a link to nowhere says so, and shows no other place as if it were that', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'Now');
  const page = await game.open('#seq=999');
  await sees(page, '#notice', /There is no seq 999.*This is the present/);
  await sees(page, '#mode', 'Live');
  await page.evaluate(() => (location.hash = 'run=x'));
  await sees(page, '#notice', 'must be a whole number');
  await page.evaluate(() => (location.hash = 'instance=p9'));
  await sees(page, '#notice', "There is no instance 'p9'");
  await hides(page, card('AI'));
  game.cli('set', 'AI', 'Born', '--instance', 'p9');
  await isIn(page, 'AI', 'Born');
});

test('the past has its own rules, graph and construction', async (t) => {
  const game = await startGame(t, { fixture: null, files: { 'a.yaml': ruleOf('Hunt') + pawnOf(111) } });
  game.refused('set', 'AI', 'Flee');
  await game.edit('a.yaml', ruleOf('Flee') + pawnOf(222));
  game.refused('set', 'AI', 'Hunt');
  const page = await game.open('#channel=AI');
  for (const [refused, allowed, speed, revision] of [['Flee', 'Hunt', '111', '1, now 2'], ['Hunt', 'Flee', '222', '2']]) {
    await page.click('#show-flow');
    await page.click(`tr.refusal:has-text("to ${refused}")`);
    await sees(page, '#allowed-title', 'Allowed then');
    await sees(page, '#revision', `revision ${revision}`);
    await sees(page, '.rule.current', `→ ${allowed}`);
    await sees(page, chip(allowed), allowed);
    await sees(page, node(allowed), allowed);
    assert.equal(await page.locator(`${node(refused)}, ${chip(refused)}`).count(), 0);
    await page.click('#show-construction');
    await sees(page, '#plan tr', new RegExp(`walk_speed${speed}`));
  }
});

test('an earlier run lasts until the next, with its last marker and refusal', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'Global', 'Loading');
  game.refused('set', 'Global', 'GameOver');
  game.cli('mark', 'it hung');
  game.cli('reset');
  const page = await game.open();
  await watchCanvas(page);
  await page.selectOption('#run', '1');
  await isIn(page, 'Global', 'Loading');
  await sees(page, 'tr.marker:not(.later)', 'it hung');
  await sees(page, 'tr.refusal:not(.later)', 'GameOver');
  for (const text of ['⚑', '✕', 'Loading']) await painted(page, text);
});

test('the picker and the cards agree after a step past the end of a run, and after a reset', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'One');
  game.cli('reset');
  game.cli('set', 'AI', 'Two');
  const page = await game.open('#run=1');
  const picked = () => page.inputValue('#run');
  await isIn(page, 'AI', 'One');
  await page.press('#timeline', 'ArrowRight');
  await isIn(page, 'AI', 'none');
  assert.equal(await picked(), '2');
  await page.press('#timeline', 'ArrowRight');
  await isIn(page, 'AI', 'Two');
  game.cli('reset');
  await sees(page, '#run', 'Run 3');
  await isIn(page, 'AI', 'Two');
  assert.equal(await picked(), '2');
  await page.keyboard.press('Escape');
  await equals(picked, '3');
});

test('Esc in the search box clears it and keeps the moment', async (t) => {
  const game = await startGame(t);
  for (const state of ['First', 'Second']) game.cli('set', 'AI', state);
  const page = await game.open('#seq=3&search=first');
  await page.press('#search', 'Escape');
  await sees(page, 'tr.later', 'Second');
  await equals(() => placeOf(page), { seq: '3' });
});

test('looking stores no instance, and the page moves to it once there is one', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  await sees(page, '#notice', "There is no instance 'default' yet");
  await isIn(page, 'Global', 'MainMenu');
  assert.deepEqual(JSON.parse(game.cli('instances', '--json')).instances, []);
  game.cli('set', 'AI', 'Hunt');
  await isIn(page, 'AI', 'Hunt');
  await sees(page, '#zone', /^Times are UTC[+-]\d\d:\d\d$/);

  const mistyped = await game.open('--instance', 'defualt');
  await isIn(mistyped, 'AI', 'none');
  await mistyped.selectOption('#instance', 'default');
  await isIn(mistyped, 'AI', 'Hunt');
  assert.deepEqual(JSON.parse(game.cli('instances', '--json')).instances.map(({ name }) => name), ['default']);
});

test('with the daemon down, nothing of another channel or moment is shown, and the page recovers by itself', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'Before');
  const page = await game.open();
  await sees(page, node('MainMenu'), 'MainMenu');
  game.daemon.kill('SIGKILL');
  await sees(page, '#notice', 'The daemon is gone');
  await page.click(card('UI'));
  await sees(page, '#graph-note', 'until the daemon is back');
  assert.equal(await page.locator('#graph .box, .chip, .rule').count(), 0);
  await page.click('[data-key="change1"]');
  await sees(page, '#notice', 'This moment cannot be shown');
  await hides(page, card('AI'));
  await game.serve();
  await isIn(page, 'AI', 'none');
  await page.click('#present');
  await sees(page, node('HUD'), 'HUD');
  await sees(page, '#mode', 'Live');
});

test('with many instances the picker says that it is cut, and a search finds the others', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'Hunt');
  const page = await game.open();
  await sees(page, '#instance', 'default');
  await hides(page, '#instance-search');
  await game.burst([...Array.from({ length: 300 }, (_, i) => ['hello', { instance: `m${100 + i}` }]), ['set', 'AI', 'Last']]);
  await sees(page, '#instance', '200 of 301 instances; search for the others');
  assert.equal(await page.locator('#instance option:enabled').count(), 200);
  await page.fill('#instance-search', 'M399');
  await sees(page, '#instance', '1 of 301 instances');
  await page.selectOption('#instance', 'm399');
  await isIn(page, 'AI', 'Last');
});
