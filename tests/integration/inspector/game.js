// What the inspector's tests share: headless Chromium, and a real daemon. CHROMIUM names the browser if it is not on PATH.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { decodeMultiStream, encode } from '@msgpack/msgpack';
import { chromium } from 'playwright-core';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const build = process.env.BUILD ?? here('../../../build');
const bin = `${build}/bin`;
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ??
    execFileSync('sh', ['-c', 'command -v chromium || command -v google-chrome || command -v chromium-browser']).toString().trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-quic', '--disable-gpu'] });
});
after(() => browser.close());

async function burst(path, requests) {
  const socket = connect(path);
  socket.end(Buffer.concat(requests.map(([method, ...params], id) => encode([0, id, method, params]))));
  for await (const [, , error] of decodeMultiStream(socket)) assert.equal(error, null);
}

/**
 * A daemon with the rules of a fixture, if any, and of `files`, in a folder of its own. All that it starts ends with the test.
 * A `bundled` inspector has Graphviz in it.
 */
export async function startGame(t, { fixture = 'game', files = {}, bundled = false, hasDot = !bundled } = {}) {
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
    cli: (...words) => execFileSync(`${bin}/gameflow`, words, { cwd, env, stdio: 'pipe' }).toString().trim(),
    json: (...words) => JSON.parse(game.cli(...words, '--json')),
    refused: (...words) => assert.throws(() => game.cli(...words), { status: 1 }),
    write: (name, text) => writeFileSync(`${cwd}/config/${name}`, text),
    /** Makes many requests at one instant. Each is a method and its params. */
    burst: (requests) => burst(env.GAMEFLOW_ADDRESS, requests),
    async edit(name, text) {
      const { config_revision: old } = game.json('status');
      game.write(name, text);
      await until(() => game.json('status').config_revision > old);
    },
    async serve(...flags) {
      game.daemon?.kill('SIGKILL');
      if (game.daemon?.signalCode === null) await once(game.daemon, 'exit');
      game.daemon = await start('gameflowd', '--socket', 'socket', '--db', 'db', '--config', 'config', ...flags);
    },
    address: async (...flags) => (await start(...inspect, '--no-open', ...flags)).firstLine,
    /** The first word may be the place, as `#seq=3`. */
    async open(...flags) {
      const place = flags[0]?.startsWith('#') ? flags.shift() : '';
      const url = await game.address(...flags);
      contexts.push(await browser.newContext({ viewport: { width: 1366, height: 768 } }));
      contexts.at(-1).setDefaultTimeout(15000);
      const page = await contexts.at(-1).newPage();
      page.on('pageerror', (error) => pageErrors.push(error.message));
      page.on('request', (sent) => sent.url().startsWith(url) || sent.url().startsWith('blob:') || pageErrors.push(`asked for ${sent.url()}`));
      await page.goto(url + place);
      await page.locator('#counts:not(:empty)').waitFor({ state: 'attached' });
      return page;
    },
  };
  mkdirSync(`${cwd}/config`);
  if (fixture) cpSync(here(`../../fixtures/${fixture}`), `${cwd}/config`, { recursive: true });
  for (const [name, text] of Object.entries(files)) game.write(name, text);
  await game.serve();
  return game;
}

export const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
export const card = (channel) => `.card[data-channel="${channel}"]`;
export const isIn = (page, channel, state) => sees(page, `${card(channel)} .state`, new RegExp(`^${state}$`));

export const hides = (page, selector) => page.locator(selector).first().waitFor({ state: 'hidden' });
export const chip = (name) => `#allowed [data-key$=".${name}"]`;
export const node = (name) => `#graph [data-key="state ${name}"]`;
export const range = (count) => Array.from({ length: count }, (_, index) => index);

export async function until(holds) {
  const deadline = Date.now() + 15000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `Waited in vain for ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

export const equals = (get, wanted) =>
  until(async () => isDeepStrictEqual(await get(), wanted)).catch(async () => assert.deepEqual(await get(), wanted));

export const placeOf = (page) => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

/** Until the page has asked twice more, and so has shown all that came before. */
export async function settled(page) {
  for (let i = 0; i < 3; i++) await page.waitForResponse(/api\/source/);
}

/** From now on, `painted` can tell what the timeline's last frame wrote. */
export const watchCanvas = (page) => page.evaluate(() => {
  const pen = document.getElementById('timeline').getContext('2d');
  const { fillText, scale, roundRect } = pen;
  pen.scale = (...all) => {
    window.painted = [];
    scale.apply(pen, all);
  };
  pen.fillText = (text, x, y) => window.painted?.push({ text, x, y }) && fillText.call(pen, text, x, y);
  pen.roundRect = (x, y, ...rest) => window.painted?.push({ text: 'the cursor', x, y }) && roundRect.call(pen, x, y, ...rest);
});

/** Where that text is on the timeline, once it is. */
export async function painted(page, text) {
  const found = await page.waitForFunction((wanted) => window.painted?.find((each) => each.text === wanted), text);
  return found.jsonValue();
}
