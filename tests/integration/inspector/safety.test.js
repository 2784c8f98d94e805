// Users' text stays text, and no other page gets in.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { test } from 'node:test';
import { card, sees, startGame } from './game.js';

test('HTML in a source, a tag or a marker stays text', async (t) => {
  const game = await startGame(t);
  const html = '<img id=planted src=x onerror=alert(1)>';
  writeFileSync(`${game.cwd}/config/odd.yaml`, `channels: {AI: {states: ['${html}']}}`);
  await game.serve();
  game.cli('set', 'AI', html, '--source', html);
  game.cli('mark', html);
  const page = await game.open();
  await page.click(card('AI'));
  for (const place of [card('AI'), 'tr.change td:nth-child(4)', 'tr.marker', '#graph title', '#fact-why']) {
    await page.locator(place).filter({ hasText: html }).first().waitFor({ state: 'attached' });
  }
  await page.evaluate((text) => (location.hash = new URLSearchParams({ state: text, search: text })), html);
  await sees(page, '#way-goal', html);
  assert.equal(await page.locator('#planted').count(), 0);
});

test('only the worker that lays graphs out may compile WebAssembly, and it stays off the network', async (t) => {
  const page = await (await startGame(t, { bundled: true })).open();
  await sees(page, '#graph [aria-current]', 'MainMenu');
  const policyOf = async (name) => (await fetch(page.url() + name)).headers.get('Content-Security-Policy');
  assert.doesNotMatch(await policyOf(''), /unsafe/);
  assert.match(await policyOf('layout-worker.js'), /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  assert.doesNotMatch(await policyOf('layout-worker.js'), /connect-src/);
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
