// One channel up close, and changing the live game.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { card, chip, equals, hides, isIn, node, sees, settled, startGame } from './game.js';

const startRacer = (t) => startGame(t, { fixture: 'racer' });

async function type(page, state) {
  await page.fill('#go-state', state);
  await page.press('#go-state', 'Enter');
}

test('a result names the state that was reached, and goes when that no longer holds', async (t) => {
  const game = await startRacer(t);
  game.cli('set', 'Global', 'Garage');
  const page = await game.open();
  await type(page, 'track');
  await sees(page, '#verdict', 'Global is in Track.Driving.');
  game.cli('set', 'Global', 'Track.Stopped');
  await hides(page, '#verdict');
  await type(page, 'Title');
  await sees(page, '#verdict', 'cannot go from Track.Stopped to Title');
  game.cli('set', 'Global', 'Garage');
  await hides(page, '#verdict');
});

test('Revert is offered only where it will be taken', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'Global', 'Loading');
  const page = await game.open();
  await page.locator('#revert[aria-disabled][title*="flow.yaml:7"]').waitFor();
  game.cli('set', 'Global', 'InGame.Playing');
  await page.click('#revert');
  await isIn(page, 'Global', 'Loading');
});

test('the stack, Back, data, a timeout and the cause of each change are shown', async (t) => {
  const game = await startRacer(t);
  await game.edit('more.yaml', 'channels: {Cameras: {initial: Fly, rules: {Fly: {timeout: {after: 1h, go: Chase}}, Chase: {}}}}');
  game.cli('set', 'Global', 'Garage');
  game.cli('set', 'UI', 'Cars', '--data', 'page=2');
  game.cli('set', 'UI', 'Settings');
  const page = await game.open('#channel=UI');
  await sees(page, '#fact-stack', 'Home › Cars');
  await page.click('#back');
  await sees(page, '#fact-data', 'page: 2');
  await sees(page, '#fact-why', 'Went back, by inspector');
  await page.click(card('Cameras'));
  await sees(page, '#fact-time', /Chase in 59m/);
  game.cli('set', 'Global', 'Track');
  await sees(page, 'tr.change', /Empty → Lights follows Global Track\.\* \(flow\.yaml:11\)/);
  await page.click(card('LevelLogic'));
  await sees(page, '#fact-why', /Timeout of Lights \(flow\.yaml:\d+\)/);
  game.cli('set', 'Global', 'Track.Stopped');
  await sees(page, '#fact-time', 'held');
});

test('a state that a condition blocks says which, and the way round it is taken', async (t) => {
  const game = await startRacer(t);
  for (const words of [['Global', 'Garage'], ['Global', 'Track'], ['Systems', 'Linked']]) game.cli('set', ...words);
  const page = await game.open();
  await page.click(`${chip('Track.Stopped')}.blocked`);
  await sees(page, '#way-steps', /Systems.*flow\.yaml:13/);
  await equals(() => page.locator('#way li').allTextContents(), ['Systems to Alone', 'Global to Track.Stopped']);
  assert.equal(game.json('refusals').total, 0);
  await page.click('#way-take');
  await isIn(page, 'Global', 'Track.Stopped');
  await hides(page, '#way');
});

test('any state offers the way there, through timeouts, or says that there is none', async (t) => {
  const game = await startRacer(t);
  game.cli('mark', 'begun');
  const page = await game.open('#channel=LevelLogic');
  await page.click(node('Podium'));
  await sees(page, '#way li', 'Wait for LevelLogic to reach Laps');
  await page.click('#way-take');
  await isIn(page, 'LevelLogic', 'Podium');
  await page.click(card('Global'));
  await page.click(node('Title'));
  await sees(page, '#way-steps .bad', /no way/i);
});

test('"Put the game here" asks, and then restores the moment', async (t) => {
  const game = await startRacer(t);
  game.cli('set', 'Global', 'Garage');
  game.cli('set', 'UI', 'Cars', '--data', 'page=2');
  const { seq } = game.json('status');
  game.cli('set', 'Global', 'Track');
  const page = await game.open(`#seq=${seq}&channel=UI`);
  await page.click('#restore');
  await page.keyboard.press('Enter');
  await hides(page, '#restore-dialog');
  await settled(page);
  assert.equal(game.cli('get', 'UI'), 'PGX.Flow.UI.Dash');
  await page.click('#restore');
  await page.click('#restore-dialog [value="yes"]');
  await sees(page, '#fact-why', 'Restored');
  await sees(page, '#mode', 'Live');
  assert.deepEqual([game.json('get', 'UI').data, game.json('get', 'UI').stack], [{ page: 2 }, ['PGX.Flow.UI.Home']]);
});

test('the run on show is downloaded as a recording', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'AI', 'One');
  game.cli('reset');
  const page = await game.open('#run=1');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  assert.equal(download.suggestedFilename(), 'default-run1.gfrec');
  await download.saveAs(`${game.cwd}/got.gfrec`);
  assert.equal(game.cli('get', 'AI', '--db', 'got.gfrec'), 'PGX.Flow.AI.One');
});

test('a recording, and the read-only token, show everything but the controls', async (t) => {
  const game = await startGame(t);
  game.cli('set', 'Global', 'Loading');
  game.cli('export', 'bug.gfrec');
  writeFileSync(`${game.cwd}/token`, 'only-look');
  await game.serve('--listen', '127.0.0.1:0', '--read-token-file', 'token');
  while (!/tcp:\S+\n/.test(game.daemon.log)) await once(game.daemon.stderr, 'data');
  const remote = ['--address', game.daemon.log.match(/tcp:\S+/)[0], '--token-file', 'token'];
  for (const [flags, mode] of [[['--db', 'bug.gfrec'], 'Recording'], [remote, 'read-only']]) {
    const page = await game.open(...flags);
    await sees(page, '#mode', mode);
    await sees(page, '#graph [aria-current]', 'Loading');
    await sees(page, '#allowed', 'MainMenu');
    await page.click(chip('MainMenu'));
    await sees(page, '#way li', 'Global to MainMenu');
    assert.equal(await page.locator(':is(#revert, #back, #mark, #restore, #way-take):visible').count(), 0);
  }
});

test('the plan follows the choices, and names a lone class and why each component is skipped', async (t) => {
  const files = { 'hud.yaml': 'construction: {slots: {HUD: {class_source: native, class: RaceHud}}}' };
  const page = await (await startGame(t, { files })).open('#view=construction');
  await sees(page, '#slots tr', /Character.*Hero/);
  await page.selectOption('#plan-type', 'Character');
  await page.selectOption('#plan-role', 'server');
  await page.selectOption('#plan-profile', 'desktop');
  await sees(page, '#plan tr', /Skipped.*Haptics.*Platform\.VR/);
  await sees(page, '#plan tr', /Skipped.*Reticle.*client_only/);
  await page.selectOption('#plan-type', 'HUD');
  await sees(page, '#plan', 'Its class is RaceHud');
});
