// The floor for the job of scrape.js: reused windows load and read each page over raw CDP, with no guard or check.
// With isGuarded the browser also reports each request and holds each document, and nothing is made of either.
const { spawn } = require('node:child_process');
const fs = require('node:fs');

/** @type {{chrome: string, switches: string[], input: string, output: string, concurrency: number,
 *   isGuarded: boolean}} */
const job = JSON.parse(process.argv[1]);

const ARTICLE_TEXT = `new Promise((resolve) => {
  const look = () => document.querySelector('article') && resolve(document.querySelector('article').innerText);
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
  look();
})`;

const browser = spawn(job.chrome, [...job.switches, '--user-data-dir=' + process.cwd() + '/profile'], {
  stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
});
/** @type {Map<number, (reply: any) => void>} */
const waiting = new Map();
let lastId = 0;
let unread = '';
browser.stdio[4].setEncoding('utf8').on('data', (/** @type {string} */ text) => {
  const messages = (unread + text).split('\0');
  unread = messages.pop();
  for (const message of messages.map((json) => JSON.parse(json))) {
    if (message.method === 'Fetch.requestPaused') {
      call('Fetch.continueRequest', { requestId: message.params.requestId });
    }
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  }
});

/** @param {string} method @param {object} params @param {string} [sessionId] @returns {Promise<any>} */
function call(method, params, sessionId) {
  const id = ++lastId;
  browser.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + '\0');
  return new Promise((resolve, reject) => {
    waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
  });
}

async function main() {
  const urls = fs.readFileSync(job.input, 'utf8').trim().split('\n').values();
  if (job.isGuarded) {
    // robots.txt and the pace need each hop of a redirect held, and a file must be known before it is downloaded.
    const patterns = ['Request', 'Response'].map((requestStage) => ({ resourceType: 'Document', requestStage }));
    await call('Fetch.enable', { patterns });
  }
  await Promise.all(
    Array.from({ length: job.concurrency }, async () => {
      const { targetId } = await call('Target.createTarget', { url: 'about:blank', newWindow: true });
      const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
      // A navigation must not overtake the window's first blank document.
      await call('Page.getFrameTree', {}, sessionId);
      // As in scrape, the window is minimised, which saves drawing it, and its page still counts as visible.
      const { windowId } = await call('Browser.getWindowForTarget', { targetId });
      await call('Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } });
      await call('Emulation.setFocusEmulationEnabled', { enabled: true }, sessionId);
      // Only these tell a page's status, and when its own requests have ended.
      for (const domain of job.isGuarded ? ['Page', 'Network'] : []) await call(`${domain}.enable`, {}, sessionId);
      for (const url of urls) {
        await call('Page.navigate', { url }, sessionId);
        const { result } = await call('Runtime.evaluate', { expression: ARTICLE_TEXT, awaitPromise: true }, sessionId);
        fs.appendFileSync(job.output, JSON.stringify({ url, content: result.value }) + '\n');
      }
    }),
  );
  await call('Browser.close', {});
}

main();
