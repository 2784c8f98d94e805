// The graph, and the problems that are lit on it.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { card, equals, hides, isIn, node, placeOf, range, sees, startGame, until } from './game.js';

const BRANCHES = ['PatrollingTheCastle', 'GuardingTheTreasury', 'SearchingTheDungeon', 'FightingInTheHall', 'FleeingToTheTower', 'Resting'];
const nameOf = (index) => `${BRANCHES[Math.floor(index / 10) % 6]}.WaitingForTheNextOrderNumber${index % 10}`;
const LARGE = {
  'ai.yaml': `channels: {AI: {initial: ${nameOf(34)}, rules: {${range(60).map((index) =>
    `${nameOf(index)}: {allow: [${nameOf(index + 1)}, ${nameOf(index + 13)}]}`)}}}}`,
};

const boxOf = (page, selector) => page.locator(selector).boundingBox();
const count = (page, selector) => page.locator(selector).count();

async function isReadable(page, selector) {
  const [box, frame] = [await boxOf(page, selector), await boxOf(page, '#graph-frame')];
  const pixels = await page.locator(`${selector} text >> nth=0`).evaluate((text) => 14 * text.getScreenCTM().a);
  return pixels >= 11 && box.x >= frame.x && box.x + box.width <= frame.x + frame.width &&
    box.y >= frame.y && box.y + box.height <= frame.y + frame.height;
}

test('a large graph shows the current neighbourhood, readably, and follows the game unless it is pointed at', async (t) => {
  const game = await startGame(t, { fixture: null, files: LARGE });
  const page = await game.open('#channel=AI');
  await sees(page, '#graph-count', '5 of 60 states');
  assert.ok(await isReadable(page, node(nameOf(34))));
  await page.hover(node(nameOf(35)));
  const before = await boxOf(page, node(nameOf(35)));
  game.cli('set', 'AI', nameOf(47));
  await page.locator('#graph-behind').waitFor();
  assert.deepEqual(await boxOf(page, node(nameOf(35))), before);
  await page.hover('h1');
  await page.locator(node(nameOf(48))).waitFor();
  assert.ok(await isReadable(page, '#graph [aria-current]'));
});

test('a state that is chosen in Problems changes nothing, and its way and each result come into sight', async (t) => {
  const game = await startGame(t, { fixture: null, files: LARGE });
  const page = await game.open('#channel=AI&view=problems');
  await page.click(node(nameOf(35)));
  await sees(page, '#way-steps', `AI to ${nameOf(35)}`);
  await isIn(page, 'AI', nameOf(34));
  for (const [target, answer] of [[node(nameOf(33)), '#way'], [node(nameOf(35)), '#verdict']]) {
    await page.locator('.rule').last().scrollIntoViewIfNeeded();
    await page.press(target, 'Enter');
    await page.locator(answer).waitFor();
    await until(async () => (await boxOf(page, answer)).y >= (await boxOf(page, '#detail-side')).y);
  }
  // The graph's frame changes its size while there is no instance to draw.
  await page.evaluate(() => (location.hash = 'instance=p9'));
  await sees(page, '#notice', "There is no instance 'p9'");
});

test('cards and chips keep the end of a name', async (t) => {
  const page = await (await startGame(t, { fixture: null, files: LARGE })).open('#channel=AI');
  for (const place of [card('AI'), '.chip >> nth=0']) {
    const [name, room] = [await boxOf(page, `${place} >> bdi`), await boxOf(page, `${place} >> .tail`)];
    assert.ok(name.x < room.x && Math.abs(name.x + name.width - room.x - room.width) < 1, place);
  }
});

test('the full view zooms, drags, fits and folds', async (t) => {
  const game = await startGame(t, { fixture: null, files: LARGE });
  const page = await game.open('#channel=AI&view=graph');
  await page.click('#graph-all');
  await equals(() => count(page, '#graph .state'), 60);
  const current = '#graph [aria-current]';
  assert.ok(await isReadable(page, current));
  const start = await boxOf(page, current);
  await page.hover(node(nameOf(34)));
  await page.mouse.down();
  await page.mouse.move(start.x + start.width / 2 + 50, start.y + start.height / 2, { steps: 3 });
  await page.mouse.up();
  assert.ok(Math.abs((await boxOf(page, current)).x - start.x - 50) < 2);
  assert.equal(placeOf(page).state, undefined);
  await page.mouse.wheel(0, -300);
  await until(async () => (await boxOf(page, current)).width > start.width * 1.5);
  await page.click('#graph-fit');
  const [all, frame] = [await boxOf(page, '#graph-shapes'), await boxOf(page, '#graph-frame')];
  assert.ok(all.width <= frame.width && all.height <= frame.height);

  await page.click('#graph-fold');
  await equals(() => count(page, '#graph .box'), 6);
  await sees(page, current, /FightingInTheHall.*10 states/s);
  await page.click(current);
  await equals(() => count(page, '#graph .state'), 10);
  await page.reload();
  await page.press('#graph [data-key="branch FightingInTheHall"]', 'Enter');
  await equals(() => count(page, '#graph .box'), 6);
});

test("Problems lists check's and prove's findings, and lights each on the graph", async (t) => {
  const files = {
    'a.yaml': `channels:
      Global: {initial: Town, rules: {Town: {allow: Shop}, Shop: {allow: Town, requires: {UI: [Map, Deal]}}}}
      UI: {initial: Map, rules: {Map: {allow: Deal}, Deal: {closed: true}, Lost: {allow: Map}}}`,
  };
  const game = await startGame(t, { fixture: null, files });
  const page = await game.open();
  await sees(page, '#problem-count', /^[1-9]/);
  await page.click('#show-problems');
  for (const [finding, state] of [['#check-findings .problem:has-text("Lost")', 'Lost'], ['#proof-findings .trap', 'Deal']]) {
    await page.click(`${finding} >> nth=0`);
    await equals(() => page.locator('#graph .lit').evaluateAll((all) => all.map(({ dataset }) => dataset.key)), [`state ${state}`]);
  }
  await page.fill('#always', 'UI=Map');
  await page.press('#always', 'Enter');
  await sees(page, '#proof-findings .always', 'UI to Deal');

  game.write('bad.yaml', 'chanels: {}');
  await sees(page, '#save-findings', /bad\.yaml:1:1.*unknown key 'chanels'/);
  rmSync(`${game.cwd}/config/bad.yaml`);
  await hides(page, '#unapplied');
  await game.edit('a.yaml', 'channels: {UI: {initial: Map, rules: {Map: {}}}}');
  await sees(page, '#check-findings', 'It finds nothing');
});

for (const [by, bundled] of [["dot's graph", false], ["the bundled Graphviz's graph", true]]) {
  test(`${by} shows timeouts, pushes, the keys of branches and what a state sets`, async (t) => {
    const files = { 'more.yaml': `channels: {Cameras: {rules: {'*': {always_allow: Far},
      Far: {allow: Near.Up, sets: {Actors: 'A\\n&B'}}, Near.Up: {stack: push, timeout: {after: 1h, go: Far}}}}}` };
    const page = await (await startGame(t, { bundled, files })).open('#channel=Cameras&view=graph');
    await sees(page, `${node('Far')} .remark`, 'sets Actors: A\\n&B');
    await sees(page, '#graph .key', 'any state');
    await sees(page, '#graph .branch', 'Near');
    await sees(page, '#graph text', 'after 1h');
    assert.equal(await count(page, '#graph .edge.timeout'), 1);
    assert.equal(await count(page, '#graph .edge[marker-start^="url"]'), 1);
  });
}

test('with neither Graphviz, the page says what to install', async (t) => {
  const page = await (await startGame(t, { hasDot: false })).open();
  await sees(page, '#graph', 'Install Graphviz');
});

test('the page goes on during a long layout, which ends when its patience does or another is wanted', async (t) => {
  const game = await startGame(t, { bundled: true });
  const tangle = Array.from({ length: 400 }, (_, from) =>
    `S${from}: {allow: [${[7, 31, 101, 211].map((step, i) => `S${(from * step + i + 1) % 400}`)}]}`);
  writeFileSync(`${game.cwd}/config/tangle.yaml`, `channels: {Cameras: {rules: {${tangle.join(', ')}}}}`);
  await game.serve();
  const page = await game.open('#scope=all');
  await sees(page, '#graph [aria-current]', 'MainMenu');
  await page.clock.install();
  const begin = async () => (await Promise.all([page.waitForEvent('worker'), page.click(card('Cameras'))]))[0];

  const first = await begin();
  game.cli('set', 'AI', 'Meanwhile');
  await isIn(page, 'AI', 'Meanwhile');
  await sees(page, '#graph', 'Laying the graph out');
  await Promise.all([once(first, 'close'), page.click(card('Global'))]);
  await sees(page, '#graph [aria-current]', 'MainMenu');

  const second = await begin();
  await Promise.all([once(second, 'close'), page.clock.fastForward(20000)]);
  await sees(page, '#graph', 'could not lay this graph out within 20 seconds');
});
