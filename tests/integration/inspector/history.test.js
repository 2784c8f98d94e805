// The history and the timeline.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { equals, isIn, painted, placeOf, range, sees, settled, startGame, until, watchCanvas } from './game.js';

const sets = (count, channel = 'AI') => range(count).map((index) => ['set', channel, `S${index}`]);
const texts = (page, selector) => page.locator(selector).allTextContents();

test('a change made by the CLI appears, with its markers and refusals, and can be filtered', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  game.cli('batch', 'Global=Loading', 'AI=Hunt', '--source', 'director');
  game.cli('mark', 'look here');
  assert.throws(() => game.cli('set', 'UI', 'Pasued'));
  await isIn(page, 'AI', 'Hunt');
  await sees(page, '#counts', '3 of 8 channels active · 4 events');
  await sees(page, 'tr.change', /MainMenu → Loading.*director/);
  await sees(page, 'tr.marker', 'look here');
  await sees(page, 'tr.refusal', "Did you mean 'Paused'?");
  assert.throws(() => game.cli('set', 'UI', 'Pasued'));
  await sees(page, 'tr.refusal', '2 times');
  assert.equal(await page.locator('tr.refusal').count(), 1);
  await page.fill('#search', 'hunt');
  await page.waitForFunction(() => document.querySelectorAll('tr.change, tr.refusal').length === 1);
});

test('search finds any part of a state, a source or a marker, in any case', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'Combat.TakingCover', '--source', 'SquadLeader');
  game.cli('set', 'Actors', 'Other');
  game.cli('mark', 'Défi: the DOOR stuck');
  const page = await game.open();
  for (const [search, found] of [['ngcov', /TakingCover/], ['DLEAD', /SquadLeader/], ['dÉfi: the door', /DOOR/]]) {
    await page.fill('#search', search);
    await equals(async () => (await texts(page, '#history-rows tr')).map((row) => found.test(row)), [true]);
  }
  await page.fill('#search', 'flow');
  await sees(page, '#history-note', 'Nothing in run 1 matches');
});

test('paging both ways misses no row and repeats none, however many markers share an instant', async (t) => {
  const game = await startGame(t);
  const marks = range(250).map((index) => ['mark', `M${index}`]);
  await game.burst([...sets(30), ...marks, ...sets(120, 'Actors')]);
  const page = await game.open();
  const keys = () => page.locator('#history-rows button').evaluateAll((all) => all.map(({ dataset }) => dataset.key));
  const pages = [];
  await until(async () => (await keys()).length === 100);
  for (;;) {
    pages.push(await keys());
    if (await page.getAttribute('#older', 'aria-disabled')) break;
    await page.click('#older');
    await until(async () => (await keys())[0] !== pages.at(-1)[0]);
  }
  const numbered = (kind, from, count) => range(count).map((index) => kind + (from + index));
  const all = [...numbered('change', 1, 32), ...numbered('marker', 1, 250), ...numbered('change', 33, 120)];
  assert.deepEqual(pages.flat(), all.toReversed());
  for (const earlier of pages.toReversed().slice(1)) {
    await page.click('#newer');
    await equals(keys, earlier);
  }
});

test('markers and refusals are listed alone and stepped through, and one can go to a seq', async (t) => {
  const game = await startGame(t);
  await game.burst([['mark', 'early'], ...sets(150), ['set', 'Global', 'GameOver'], ...sets(150, 'Actors'), ['mark', 'late']]);
  const page = await game.open('#show=notes');
  await equals(() => page.locator('#history-rows tr').count(), 3);
  for (const [button, row] of [['previous', 'late'], ['previous', 'GameOver'], ['previous', 'early'], ['next', 'GameOver']]) {
    await page.click(`#${button}-match`);
    await sees(page, 'tr.here', row);
  }
  await isIn(page, 'AI', 'S149');
  await isIn(page, 'Actors', 'none');
  await page.selectOption('#filter-kind', '');
  await page.fill('#seq', '12');
  await page.press('#seq', 'Enter');
  await sees(page, 'tr.here', 'S8 → S9');
  await isIn(page, 'AI', 'S9');
});

test('a marker can be left, and its flag shows its text and snaps the cursor', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'Hunt');
  const page = await game.open();
  await watchCanvas(page);
  await page.click('#mark');
  await page.keyboard.type('odd');
  await page.keyboard.press('Enter');
  await painted(page, 'odd');
  await page.hover('#timeline');
  await settled(page);
  const { x, y } = await painted(page, '⚑');
  await page.click('#timeline', { position: { x: x + 7, y } });
  await sees(page, '#flag-tip', '⚑ odd');
  const [marker] = (await (await fetch(new URL('api/markers', page.url()))).json()).markers;
  await equals(() => placeOf(page), { seq: '3', time: String(marker.time_us), note: 'm1' });
});

test('the timeline tells pruned time, many changes at one instant, and flags that it leaves out', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'Old');
  const page = await game.open();
  await watchCanvas(page);
  await game.burst([...sets(5, 'Actors'), ...range(1001).map(() => ['mark', 'again'])]);
  await painted(page, '×5');
  await sees(page, '#timeline-note', 'Only the latest 1,000');
  game.cli('prune', '--before', '4');
  await painted(page, 'Pruned');
  await equals(() => page.locator('tr.change:has-text("Old")').count(), 0);
  await page.click('.card[data-channel="Cameras"]');
  await sees(page, '#fact-why', '–');
  await page.click('#timeline', { position: { x: 95, y: 100 } });
  await sees(page, '#mode', 'seq 8');
  await page.selectOption('#filter-kind', 'changes');
  await sees(page, '#history-note', 'pruned');
});

test("a recording's last state has room on the timeline", async (t) => {
  const game = await startGame(t);
  for (const state of ['First', 'Hung']) game.cli('set', 'AI', state);
  game.cli('export', 'bug.gfrec');
  const page = await game.open('--db', 'bug.gfrec');
  await watchCanvas(page);
  assert.ok((await painted(page, 'Hung')).x > (await painted(page, 'the cursor')).x);
});

test('no quick arrow press is dropped, and a zoomed timeline keeps its cursor', async (t) => {
  const game = await startGame(t);
  for (const index of range(12)) game.cli('set', 'AI', `S${index}`);
  game.cli('batch', 'AI=Last', 'UI=HUD');
  const page = await game.open();
  await watchCanvas(page);
  await page.route(/api\/history/, (route) => setTimeout(() => route.continue().catch(() => {}), 20));
  await page.focus('#timeline');
  for (const key of [...Array(12).fill('+'), ...Array(10).fill('ArrowLeft'), 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await equals(() => placeOf(page), { seq: '7' });
  await isIn(page, 'AI', 'S4');
  await isIn(page, 'UI', 'Menu');
  await settled(page);
  await painted(page, 'the cursor');
  await painted(page, 'S4');
});

test('a drag of the ruler travels, and is one step for Back', async (t) => {
  const game = await startGame(t);
  game.cli('mark', 'begun');
  const page = await game.open();
  game.cli('set', 'AI', 'Later');
  await isIn(page, 'AI', 'Later');
  const box = await page.locator('#timeline').boundingBox();
  await page.mouse.move(box.x + box.width - 20, box.y + 10);
  await page.mouse.down();
  await page.mouse.move(box.x + 10, box.y + 10, { steps: 8 });
  await page.mouse.up();
  await isIn(page, 'AI', 'none');
  await page.goBack();
  await sees(page, '#mode', 'Live');
});
