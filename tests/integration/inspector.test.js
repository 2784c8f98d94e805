// The inspector in headless Chromium, on a real daemon. CHROMIUM names the browser if it is not on PATH.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const build = process.env.BUILD ?? here('../../build');
const bin = `${build}/bin`;
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ??
    execFileSync('sh', ['-c', 'command -v chromium || command -v google-chrome || command -v chromium-browser']).toString().trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
});
after(() => browser.close());

/**
 * A daemon with the test game in a folder of its own. All that it starts ends with the test.
 * A `bundled` inspector has Graphviz in it.
 */
async function startGame(t, { bundled = false, hasDot = !bundled } = {}) {
  const cwd = mkdtempSync('/tmp/gameflow-test-');
  const env = { ...process.env, GAMEFLOW_ADDRESS: `${cwd}/socket`, GAMEFLOW_INSTANCE: '', GAMEFLOW_TOKEN: '' };
  if (!hasDot) env.PATH = cwd;
  const inspect = bundled ? ['../tests/gameflow-inspector-bundled'] : ['gameflow', 'inspect'];
  const children = [];
  const pageErrors = [];
  const contexts = [];
  t.after(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    for (const child of children) child.kill('SIGKILL');
    rmSync(cwd, { recursive: true, maxRetries: 5 });
    assert.deepEqual(pageErrors, []);
  });
  const start = async (program, ...words) => {
    const child = spawn(`${bin}/${program}`, words, { cwd, env });
    children.push(child);
    child.log = '';
    child.stderr.on('data', (bytes) => (child.log += bytes));
    [child.firstLine] = await once(createInterface(child.stdout), 'line', { signal: AbortSignal.timeout(30000) });
    return child;
  };
  const game = {
    cwd,
    cli: (...words) => execFileSync(`${bin}/gameflow`, words, { cwd, env }).toString().trim(),
    async serve(...flags) {
      game.daemon?.kill('SIGKILL');
      if (game.daemon?.signalCode === null) await once(game.daemon, 'exit');
      game.daemon = await start('gameflowd', '--socket', 'socket', '--db', 'db', '--config', 'config', ...flags);
    },
    address: async (...flags) => (await start(...inspect, '--no-open', ...flags)).firstLine,
    async open(...flags) {
      const url = await game.address(...flags);
      contexts.push(await browser.newContext({ viewport: { width: 1440, height: 900 } }));
      const page = await contexts.at(-1).newPage();
      page.on('pageerror', (error) => pageErrors.push(error.message));
      page.on('request', (sent) => sent.url().startsWith(url) || pageErrors.push(`asked for ${sent.url()}`));
      await page.goto(url);
      await page.locator('#counts:not(:empty)').waitFor();
      return page;
    },
  };
  cpSync(here('../fixtures/game'), `${cwd}/config`, { recursive: true });
  await game.serve();
  return game;
}

const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
const card = (channel) => `.card[data-channel="${channel}"]`;
const isIn = (page, channel, state) => sees(page, `${card(channel)} .state`, new RegExp(`^${state}$`));

test('a change made by the CLI appears, with its markers and refusals, and can be filtered', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  game.cli('batch', 'Global=Loading', 'AI=Hunt', '--source', 'director');
  game.cli('mark', 'look here');
  assert.throws(() => game.cli('set', 'UI', 'Pasued'));
  await isIn(page, 'AI', 'Hunt');
  await sees(page, '#counts', '3 of 8 channels active · 4 history entries');
  await sees(page, 'tr.change', /MainMenu → Loading.*director/);
  await sees(page, 'tr.marker', 'look here');
  await sees(page, 'tr.refusal', "Did you mean 'Paused'?");
  assert.throws(() => game.cli('set', 'UI', 'Pasued'));
  await sees(page, 'tr.refusal', '2 times');
  assert.equal(await page.locator('tr.refusal').count(), 1);
  await page.fill('#filter-state', 'hunt');
  await page.waitForFunction(() => document.querySelectorAll('tr.change, tr.refusal').length === 1);
});

test('a click or a key makes a transition, and a refusal is explained in place', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  await page.click(card('Global'));
  await sees(page, '#graph .node.current', 'MainMenu');
  await sees(page, '.rule.current', 'flow.yaml:6');
  await page.click('#graph [data-state$=".GameOver"]');
  await sees(page, '#verdict', 'code 101');
  await page.press('#graph [data-state$=".Loading"]', 'Enter');
  await page.click('#allowed [data-state$=".InGame.Playing"]');
  await sees(page, '#graph .node.current', 'InGame.Playing');
  assert.equal(game.cli('get', 'Global'), 'PGX.Flow.Global.InGame.Playing');
  await page.click('#revert');
  await isIn(page, 'Global', 'Loading');
});

test('the timeline travels by key and by dragging, and the pickers change run and instance', async (t) => {
  const game = await startGame(t);
  game.cli('mark', 'begun');
  const page = await game.open();
  game.cli('set', 'AI', 'First');
  game.cli('batch', 'AI=Second', 'UI=HUD');
  await isIn(page, 'AI', 'Second');
  await page.press('#timeline', 'ArrowLeft');
  await isIn(page, 'AI', 'First');
  await isIn(page, 'UI', 'Menu');
  const box = await page.locator('#timeline').boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + 10);
  await page.mouse.down();
  await page.mouse.move(box.x + 10, box.y + 10, { steps: 4 });
  await page.mouse.up();
  await isIn(page, 'AI', 'none');
  await page.keyboard.press('Escape');
  await isIn(page, 'AI', 'Second');

  game.cli('reset');
  game.cli('set', 'AI', 'Elsewhere', '--instance', 'server');
  await isIn(page, 'AI', 'none');
  await page.selectOption('#run', '1');
  await isIn(page, 'AI', 'Second');
  await page.selectOption('#instance', 'server');
  await isIn(page, 'AI', 'Elsewhere');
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
    await page.click(card('Global'));
    await sees(page, '#graph .node.current', 'Loading');
    await sees(page, '#allowed', 'MainMenu');
    assert.equal(await page.locator('#revert:visible, #go:visible, #allowed button, #graph [role="button"]').count(), 0);
  }
});

test('the page says when the daemon is gone or a save failed, and recovers by itself', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  game.daemon.kill('SIGKILL');
  await sees(page, '#offline', 'The daemon is gone');
  await game.serve();
  game.cli('set', 'AI', 'Back');
  await isIn(page, 'AI', 'Back');
  await page.locator('#offline').waitFor({ state: 'hidden' });
  writeFileSync(`${game.cwd}/config/bad.yaml`, 'chanels: {}');
  await sees(page, '#diagnostics', "bad.yaml:1:1: unknown key 'chanels'");
  rmSync(`${game.cwd}/config/bad.yaml`);
  await page.locator('#diagnostics').waitFor({ state: 'hidden' });
});

test('the warnings of the configuration in force are shown until they are mended', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  writeFileSync(`${game.cwd}/config/ai.yaml`,
    'channels: {AI: {initial: Idle, states: [Lost], rules: {Idle: {allow: [Hunt]}, Hunt: {allow: [Idle]}}}}');
  await sees(page, '#warnings summary', /has \d+ warning/);
  await page.click('#warnings summary');
  await sees(page, '#warnings p', /^ai\.yaml:1:\d+: .*Lost/);
  assert.equal(await page.locator('#diagnostics').isVisible(), false);
  for (const name of readdirSync(`${game.cwd}/config`)) writeFileSync(`${game.cwd}/config/${name}`, 'channels: {}');
  await page.locator('#warnings').waitFor({ state: 'hidden' });
});

test('looking stores no instance, and the page moves to it once there is one', async (t) => {
  const game = await startGame(t);
  const page = await game.open();
  await sees(page, '#absent', "There is no instance 'default' yet");
  await isIn(page, 'Global', 'MainMenu');
  await sees(page, '#zone', /^Times are UTC[+-]\d\d:\d\d$/);
  assert.deepEqual(JSON.parse(game.cli('instances', '--json')).instances, []);
  game.cli('set', 'AI', 'Hunt');
  await isIn(page, 'AI', 'Hunt');
  await page.locator('#absent').waitFor({ state: 'hidden' });

  const mistyped = await game.open('--instance', 'defualt');
  await isIn(mistyped, 'AI', 'none');
  await mistyped.selectOption('#instance', 'default');
  await isIn(mistyped, 'AI', 'Hunt');
  assert.deepEqual(JSON.parse(game.cli('instances', '--json')).instances.map(({ name }) => name), ['default']);
});

test('the plan follows the chosen type, role and profile', async (t) => {
  const page = await (await startGame(t)).open();
  await page.click('#show-construction');
  await sees(page, '#slots tr', /Character.*Hero/);
  await page.selectOption('#plan-role', { label: 'server' });
  await page.selectOption('#plan-profile', 'desktop');
  await sees(page, '#plan tr', /Skipped.*Haptics.*capability/);
  await sees(page, '#plan tr', /Skipped.*Reticle.*role/);
});

test('HTML in a source, a tag or a marker stays text', async (t) => {
  const game = await startGame(t);
  const html = '<img id=planted src=x onerror=alert(1)>';
  writeFileSync(`${game.cwd}/config/odd.yaml`, `channels: {AI: {states: ['${html}']}}`);
  await game.serve();
  game.cli('set', 'AI', html, '--source', html);
  game.cli('mark', html);
  const page = await game.open();
  await page.click(card('AI'));
  for (const place of [card('AI'), 'tr.change td:nth-child(4)', 'tr.marker', '#graph text']) await sees(page, place, html);
  assert.equal(await page.locator('#planted').count(), 0);
});

for (const [by, bundled] of [["dot's graph", false], ["the bundled Graphviz's graph", true]]) {
  test(`${by} shows timeouts, pushes, the keys of branches and what a state sets`, async (t) => {
    const game = await startGame(t, { bundled });
    writeFileSync(`${game.cwd}/config/more.yaml`, `channels: {Cameras: {rules: {'*': {always_allow: Far},
      Far: {allow: Near, sets: {Actors: 'A\\n&B'}}, Near: {stack: push, timeout: {after: 1h, go: Far}}}}}`);
    await game.serve();
    const page = await game.open();
    await page.click(card('Cameras'));
    await sees(page, '#graph [data-state$=".Far"] .remark', 'sets Actors: A\\n&B');
    await sees(page, '#graph .branch-key', 'any state');
    await sees(page, '#graph text', 'after 1h');
    assert.equal(await page.locator('#graph .edge.timeout').count(), 1);
    assert.equal(await page.locator('#graph .edge[marker-start^="url"]').count(), 1);
  });
}

test('with neither Graphviz, the page says what to install', async (t) => {
  const page = await (await startGame(t, { hasDot: false })).open();
  await page.click(card('Global'));
  await sees(page, '#graph', 'Install Graphviz');
});

test('only the worker that lays graphs out may compile WebAssembly, and it stays off the network', async (t) => {
  const page = await (await startGame(t, { bundled: true })).open();
  await page.click(card('Global'));
  await sees(page, '#graph .node.current', 'MainMenu');
  const policyOf = async (name) => (await fetch(page.url() + name)).headers.get('Content-Security-Policy');
  assert.doesNotMatch(await policyOf(''), /unsafe/);
  assert.match(await policyOf('layout-worker.js'), /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  assert.doesNotMatch(await policyOf('layout-worker.js'), /connect-src/);
});

test('the page goes on during a long layout, which ends when its patience does or another is wanted', async (t) => {
  const game = await startGame(t, { bundled: true });
  const tangle = Array.from({ length: 400 }, (_, from) =>
    `S${from}: {allow: [${[7, 31, 101, 211].map((step, i) => `S${(from * step + i + 1) % 400}`)}]}`);
  writeFileSync(`${game.cwd}/config/tangle.yaml`, `channels: {Cameras: {rules: {${tangle.join(', ')}}}}`);
  await game.serve();
  const page = await game.open();
  await page.clock.install();
  const begin = async () => (await Promise.all([page.waitForEvent('worker'), page.click(card('Cameras'))]))[0];

  const first = await begin();
  game.cli('set', 'AI', 'Meanwhile');
  await isIn(page, 'AI', 'Meanwhile');
  await sees(page, '#graph', 'Laying the graph out');
  await Promise.all([once(first, 'close'), page.click(card('Global'))]);
  await sees(page, '#graph .node.current', 'MainMenu');

  const second = await begin();
  await Promise.all([once(second, 'close'), page.clock.fastForward(20000)]);
  await sees(page, '#graph', 'could not lay this graph out within 20 seconds');
});

test('DOT that is posted is laid out, unless it is broken or too long', async (t) => {
  const url = await (await startGame(t)).address();
  const post = (body) => fetch(`${url}api/dot`, { method: 'POST', body });
  const { objects } = await (await post(`digraph { ${' '.repeat(300000)} a -> b }`)).json();
  assert.deepEqual(objects.map(({ name }) => name), ['a', 'b']);
  assert.match(await (await post('digraph {')).text(), /could not lay/);
  assert.match(await (await post(' '.repeat(16 * 1024 * 1024 + 1))).text(), /over 16 MiB/);
});

test('no request gets in without the secret, or from another host or origin', async (t) => {
  const game = await startGame(t);
  const url = await game.address();
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const status = async (address, method, headers) => {
    const [response] = await once(request(address, { method, headers }).end(), 'response');
    return response.resume().statusCode;
  };
  const change = 'api/set?channel=AI&tag=Driven';
  assert.equal(await status(new URL(`/${change}`, url), 'POST'), 403);
  assert.equal(await status(new URL(`/${'0'.repeat(32)}/${change}`, url), 'POST'), 403);
  assert.equal(await status(url + change, 'POST', { Host: 'localhost.example' }), 403);
  assert.equal(await status(url + change, 'POST', { Origin: 'http://127.0.0.1:1' }), 403);
  assert.equal(await status(url + change, 'GET'), 405);
  assert.equal(game.cli('get', 'AI'), '');
  assert.equal(await status(url + change, 'POST', { Origin: new URL(url).origin }), 200);
});
