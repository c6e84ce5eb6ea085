// Serves as the dedicated, the shared and the service worker: it answers on the port that it is sent.
import { traits } from './traits.js';

const seen = traits();

/** @param {MessageEvent} event */
async function answer({ ports: [port] }) {
  await fetch(`ping${location.search}`);
  port.postMessage({ traits: await seen });
}

addEventListener('message', answer);
addEventListener('connect', (event) => {
  /** @type {MessageEvent} */ (event).ports[0].onmessage = answer;
});
