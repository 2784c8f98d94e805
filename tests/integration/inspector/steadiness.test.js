// Nothing moves under the pointer, and the keyboard reaches everything.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { card, chip, hides, isIn, node, range, sees, settled, startGame } from './game.js';

const RING = { 'ai.yaml': 'channels: {AI: {initial: A, rules: {A: {allow: B}, B: {allow: [A, C]}, C: {allow: [A, B]}}}}' };
const boxes = (page, selector) =>
  page.locator(selector).evaluateAll((all) => all.map((each) => JSON.stringify([each.dataset.key, each.getBoundingClientRect()])));
const focused = (page) => page.evaluate(() => document.activeElement.dataset.key ?? document.activeElement.id);

test('a double click on a chip, a node or Revert changes the game once', async (t) => {
  const game = await startGame(t, { fixture: null, files: RING });
  game.cli('mark', 'begun');
  const page = await game.open('#channel=AI');
  let { seq } = game.json('status');
  for (const [target, state] of [[chip('B'), 'B'], [node('C'), 'C'], ['#revert', 'B']]) {
    await page.hover(target);
    await settled(page);
    await page.mouse.down();
    await page.mouse.up();
    await isIn(page, 'AI', state);
    await settled(page);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await settled(page);
    assert.equal(game.json('status').seq, ++seq);
  }
});

test('chips keep their places under the pointer, and new ones come last', async (t) => {
  const game = await startGame(t, { fixture: null, files: RING });
  const page = await game.open('#channel=AI');
  await page.hover(chip('B'));
  const [before] = await boxes(page, '.chip');
  game.cli('set', 'AI', 'B');
  await sees(page, chip('C'), 'C');
  assert.equal((await boxes(page, '.chip'))[0], before);
  assert.equal(await page.getAttribute(chip('B'), 'aria-disabled'), 'true');
  await page.hover('h1');
  await hides(page, chip('B'));
});

test('no control blinks while the game plays', async (t) => {
  const game = await startGame(t, { fixture: null, files: { 'ai.yaml': 'channels: {AI: {states: [A, B, C]}}' } });
  await game.burst([['set', 'AI', 'A'], ['set', 'AI', 'B']]);
  const page = await game.open('#channel=AI');
  await settled(page);
  await page.evaluate(() => {
    window.blinks = [];
    new MutationObserver(() => window.blinks.push(...[...document.querySelectorAll(
      '#revert[aria-disabled], .chip[aria-disabled], #allowed-note:empty, #latest:not([aria-disabled])')].map((each) => each.outerHTML)))
      .observe(document.body, { subtree: true, attributes: true, childList: true });
  });
  await game.burst([['set', 'AI', 'C']]);
  await sees(page, '#history-rows', 'B → C');
  assert.deepEqual(await page.evaluate(() => window.blinks), []);
});

test('history rows hold still under the pointer, before and after a click', async (t) => {
  const game = await startGame(t);
  for (const state of ['First', 'Second']) game.cli('set', 'AI', state);
  const page = await game.open();
  await page.hover('[data-key="change3"]');
  const before = await boxes(page, '#history-rows button');
  await page.mouse.down();
  game.cli('set', 'AI', 'Third');
  await isIn(page, 'AI', 'Third');
  await settled(page);
  await page.mouse.up();
  await isIn(page, 'AI', 'First');
  await settled(page);
  assert.deepEqual(await boxes(page, '#history-rows button'), before);
  await page.click('#latest');
  await sees(page, 'tr.later', 'Third');
});

test('no panel or control moves on entering the past, on a refusal or a bad save, or when the daemon goes', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'Global', 'Loading');
  const page = await game.open();
  await sees(page, node('Loading'), 'Loading');
  const layout = () => boxes(page, 'header > *, nav > *, .card, .panel, .bar > button, #go, #allowed');
  const before = await layout();
  const acts = [
    () => page.fill('#go-state', 'GameOver').then(() => page.press('#go-state', 'Enter')).then(() => sees(page, '#verdict', '✕')),
    () => page.click('[data-key="change1"]').then(() => sees(page, '#mode', 'seq 1')),
    async () => (game.write('bad.yaml', 'chanels: {}'), sees(page, '#notice', 'not applied')),
    async () => (game.daemon.kill('SIGKILL'), sees(page, '#mode', 'Disconnected')),
  ];
  for (const act of acts) {
    await act();
    assert.deepEqual(await layout(), before);
  }
});

test('a few Tabs reach the detail, and the focus outlasts each action', async (t) => {
  const game = await startGame(t, { fixture: null, files: RING });
  await game.burst(range(150).map((index) => ['set', 'Actors', `S${index}`]));
  const page = await game.open('#channel=AI');
  await sees(page, node('B'), 'B');
  const stops = [];
  do {
    await page.keyboard.press('Tab');
    stops.push(await focused(page));
  } while (stops.at(-1) !== 'seq' && stops.length < 60);
  assert.equal(stops.indexOf('PGX.Flow.AI.B'), 11);
  assert.ok(stops.length < 45, String(stops));

  const actions = [[chip('B'), 'B'], [node('C'), 'C'], ['#revert', 'B'], ['#history-rows button >> nth=-1', 'A'], ['#present', 'B']];
  for (const [target, state] of actions) {
    await page.focus(target);
    const before = await focused(page);
    await page.keyboard.press('Enter');
    await isIn(page, 'AI', state);
    await settled(page);
    assert.equal(await focused(page), before);
  }
  await page.press(card('AI'), 'ArrowRight');
  await page.keyboard.press('Enter');
  await sees(page, '#detail-title', 'Cameras');
});
