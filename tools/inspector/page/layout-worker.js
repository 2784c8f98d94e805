// Runs Graphviz's WebAssembly build away from the page's thread. It answers DOT text with a layout, or with null.

import { instance } from './viz.js';

// The same as layout.c gives to `dot`.
const OPTIONS = {
  format: 'json0',
  graphAttributes: { ranksep: 0.26, nodesep: 0.3 },
  nodeAttributes: { height: 0.42, margin: '0.16,0.05' },
};

/** @type {(dot: string) => Promise<unknown>} */
const layOut = async (dot) => JSON.parse((await instance()).renderString(dot, OPTIONS));

onmessage = async ({ data }) => postMessage(await layOut(data).catch(() => null));
