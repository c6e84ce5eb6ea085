// The plain Playwright script that scrape is compared with: a few reused pages take URLs from one list.
const fs = require('node:fs');

/** @type {{modules: string, chrome: string, switches: string[], input: string, output: string, concurrency: number}} */
const job = JSON.parse(process.argv[1]);

async function main() {
  const browser = await require(job.modules + '/playwright-core').chromium.launch({
    executablePath: job.chrome,
    args: job.switches,
  });
  const context = await browser.newContext();
  const urls = fs.readFileSync(job.input, 'utf8').trim().split('\n').values();
  await Promise.all(
    Array.from({ length: job.concurrency }, async () => {
      const page = await context.newPage();
      for (const url of urls) {
        const response = await page.goto(url);
        const content = await page.innerText('article');
        const record = { url, finalUrl: page.url(), status: response.status(), title: await page.title(), content };
        fs.appendFileSync(job.output, JSON.stringify(record) + '\n');
      }
    }),
  );
  await browser.close();
}

main();
