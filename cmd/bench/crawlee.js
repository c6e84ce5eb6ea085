// Crawlee's PlaywrightCrawler on the job of scrape.js. It keeps its queue under the current folder.
const fs = require('node:fs');

/** @type {{modules: string, chrome: string, switches: string[], input: string, output: string, concurrency: number}} */
const job = JSON.parse(process.argv[1]);

async function main() {
  const { PlaywrightCrawler } = require(job.modules + '/@crawlee/playwright');
  const crawler = new PlaywrightCrawler({
    launchContext: {
      launcher: require(job.modules + '/playwright-core').chromium,
      launchOptions: { executablePath: job.chrome, args: job.switches },
    },
    // Otherwise it starts with one page at a time, and stays there while the processor is busy.
    minConcurrency: job.concurrency,
    maxConcurrency: job.concurrency,
    /** @param {any} visit */
    async requestHandler({ request, response, page }) {
      const content = await page.innerText('article');
      const title = await page.title();
      const record = { url: request.url, finalUrl: page.url(), status: response.status(), title, content };
      fs.appendFileSync(job.output, JSON.stringify(record) + '\n');
    },
  });
  await crawler.run(fs.readFileSync(job.input, 'utf8').trim().split('\n'));
}

main();
