// Loads a storageState file in Playwright, prints what a page then finds, and saves the state again.
// Arguments: the browser, a switch for it, the file to load, the page, and the file to save.
import { chromium } from 'playwright-core';

async function main() {
  const [executablePath, browserSwitch, storageState, address, path] = process.argv.slice(2);
  const browser = await chromium.launch({ executablePath, args: [browserSwitch] });
  try {
    const context = await browser.newContext({ storageState });
    const page = await context.newPage();
    await page.goto(address);
    process.stdout.write(await page.evaluate('dump()'));
    await context.storageState({ path, indexedDB: true });
  } finally {
    await browser.close();
  }
}

main();
