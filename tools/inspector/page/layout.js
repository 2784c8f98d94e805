// DOT in, layout out: by the Graphviz that the inspector has in it, or else by the machine's `dot`.

/** @import {Layout} from './types.js' */
import { Failure, ask } from './ask.js';

const PATIENCE_S = 20;

/**
 * Each graph gets a worker of its own, as ending that is the only way to stop Graphviz or to get its memory back.
 * @type {(dot: string, signal: AbortSignal) => Promise<Layout>}
 */
function inWorker(dot, signal) {
  const worker = new Worker('layout-worker.js', { type: 'module' });
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Failure(500,
      `Graphviz could not lay this graph out within ${PATIENCE_S} seconds. Fold some branches, or show only what is near.`));
    worker.onmessage = ({ data }) => (data ? resolve(data) : giveUp());
    worker.onerror = () => reject(new Failure(0, 'Graphviz did not load. Is the inspector still running?'));
    setTimeout(giveUp, PATIENCE_S * 1000);
    signal.addEventListener('abort', giveUp);
    if (signal.aborted) giveUp();
    worker.postMessage(dot);
  }).finally(() => worker.terminate());
}

/**
 * Rejects with a Failure. The signal says that the layout is no longer wanted.
 * @type {(dot: string, signal: AbortSignal) => Promise<Layout>}
 */
export async function layOut(dot, signal) {
  return (await ask('source')).has_graphviz ? inWorker(dot, signal) : ask('dot', {}, { body: dot, signal });
}
