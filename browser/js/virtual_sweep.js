// Scrolls through partial views to gather all their rows.

/** A view gets this many milliseconds to draw the rows of a new place. */
const ROWS_WAIT = 3000;

/** `middle` is a row's place within all the rows. `state` is reading, whole or stuck.
 * @typedef {{view: PartialView, start: number, before: number, state: string,
 *   rows: {middle: number, text: string}[]}} Sweep */

/** @type {Sweep[]} */
let sweeps = [];

/** @param {PartialView} view @returns {boolean} */
function isMonaco(view) {
  return matches(view.root, '.monaco-editor');
}

/** @param {PartialView} view @returns {number} */
function scrollOffsetOf(view) {
  // These two move their lines themselves, some time after they are scrolled.
  const movesLines = matches(view.root, '.monaco-editor, .ace_editor');
  return movesLines ? portOf(view.scroller).top - borderBox(view.holder).top : view.scroller.scrollTop;
}

/** @param {PartialView} view @param {number} offset */
async function scrollViewTo(view, offset) {
  if (isMonaco(view)) {
    await wheelMonacoTo(view, offset);
    return;
  }
  view.scroller.scrollTo({ top: offset, behavior: 'instant' });
  for (let turn = 0; turn < 5; turn++) {
    await nextFrame();
    await nextFrame();
    if (Math.abs(scrollOffsetOf(view) - view.scroller.scrollTop) <= 2) return;
    // Ace ignores a scroll that it takes for the echo of its own.
    view.scroller.scrollBy({ top: turn % 2 ? 1 : -1, behavior: 'instant' });
  }
}

/** Monaco has no scroll position that can be set, but it follows the wheel, at a rate that the page may change.
 * @param {PartialView} view @param {number} offset */
async function wheelMonacoTo(view, offset) {
  let pixelsPerUnit = 50 / 120;
  const deadline = performance.now() + ROWS_WAIT;
  for (let turn = 0; turn < 4 && Math.abs(offset - scrollOffsetOf(view)) >= 1; turn++) {
    const from = scrollOffsetOf(view);
    const units = Math.round((offset - from) / pixelsPerUnit);
    const wheel = { deltaY: units, wheelDeltaY: -units, bubbles: true, cancelable: true };
    view.holder.dispatchEvent(new WheelEvent('wheel', wheel));
    await nextFrame();
    let last;
    do {
      last = scrollOffsetOf(view);
      await nextFrame();
    } while (scrollOffsetOf(view) !== last && performance.now() < deadline);
    if (last === from) return;
    pixelsPerUnit = Math.max((last - from) / units, pixelsPerUnit / 2);
  }
}

/** @param {PartialView} view @param {number} y a place in the viewport @returns {number} that place among the rows */
function placeInView(view, y) {
  return y - portOf(view.scroller).top + scrollOffsetOf(view);
}

/** Waits until a view has drawn the rows from those that were read last to the end of its viewport.
 * @param {Sweep} sweep @returns {Promise<Element[] | null>} the rows from the first in sight, or null */
async function awaitDrawnRows({ view, rows: taken }) {
  const lastTaken = taken.at(-1);
  const deadline = performance.now() + ROWS_WAIT;
  do {
    const rows = view.holder.isConnected ? view.rows() : [];
    if (rows.length) {
      const drawn = spanOfRows(rows);
      const extent = view.extent(drawn);
      const port = portOf(view.scroller);
      const slack = Math.max((drawn.bottom - drawn.top) / rows.length, 40);
      const reachesTop = lastTaken ? placeInView(view, drawn.top) <= lastTaken.middle : drawn.top - extent.top < slack;
      const reachesBottom = Math.min(port.bottom, extent.bottom) - drawn.bottom < slack;
      if (reachesTop && reachesBottom) return rows.filter((row) => borderBox(row).bottom > port.top);
    }
    await nextFrame();
  } while (performance.now() < deadline);
  return null;
}

/** @param {PartialView} view @param {Element} row @returns {string} */
function sweptText(view, row) {
  if (view.kind === 'list') return renderedText(row);
  const line = row.textContent.replaceAll('\u00a0', ' ').replace(/[\u200b\u200c]/g, '');
  return view.kind === 'terminal' ? line.trimEnd() : line;
}

/** Takes the rows in sight, and scrolls on to the last of them.
 * @param {Sweep} sweep */
async function sweepStep(sweep) {
  const { view } = sweep;
  if (!sweep.rows.length) {
    // An editor draws nothing while it is off screen.
    if (view.scroller !== pageScroller()) view.scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    await scrollViewTo(view, sweep.start);
  }
  const rows = await awaitDrawnRows(sweep);
  if (!rows?.length) {
    sweep.state = 'stuck';
    return;
  }
  const firstPlace = placeInView(view, borderBox(rows[0]).top);
  while ((sweep.rows.at(-1)?.middle ?? -Infinity) > firstPlace) sweep.rows.pop();
  for (const row of rows) {
    const box = borderBox(row);
    const middle = placeInView(view, box.top + box.height / 2);
    sweep.rows.push({ middle, text: sweptText(view, row) });
  }

  // A list's rows beyond its viewport may be placeholders, so they are read again once they are in it.
  const port = portOf(view.scroller);
  const trusted = view.kind === 'list' ? rows.filter((row) => borderBox(row).top < port.bottom) : rows;
  const lastTop = borderBox(trusted.at(-1) ?? rows[0]).top;
  const drawn = spanOfRows(rows);
  const endsInSight = Math.max(drawn.bottom, view.extent(spanOfRows(view.rows())).bottom) <= port.bottom + 1;
  const from = scrollOffsetOf(view);
  // A list that the page scrolls may not allow for what stands above it, and so draws its rows too low.
  const overlap = view.scroller === pageScroller() ? innerHeight / 3 : 0;
  const toLast = lastTop - port.top - overlap;
  const distance = toLast >= 2 ? toLast : (port.bottom - port.top) / 2;
  if (!endsInSight) await scrollViewTo(view, from + Math.floor(distance));
  if (scrollOffsetOf(view) > from) return;
  const isAtEnd = view.extent(spanOfRows(view.rows())).bottom - portOf(view.scroller).bottom < 40;
  sweep.state = endsInSight || isAtEnd ? 'whole' : 'stuck';
}

/** Starts on the partial views that a reading takes in. endSweeps must follow.
 * @param {SelectorStep[] | null} steps */
function beginSweeps(steps) {
  keepPlaces();
  sweeps = findPartialViews(matchesOrBody(steps).slice(0, 1)).map((view) => {
    const top = placeInView(view, view.extent(spanOfRows(view.rows())).top);
    const start = Math.max(0, Math.floor(top - view.scroller.clientHeight / 2));
    return { view, start, before: scrollOffsetOf(view), state: 'reading', rows: [] };
  });
}

/** Reads on for about a second.
 * @returns {Promise<boolean>} whether nothing is left to read */
async function continueSweeps() {
  const deadline = performance.now() + 1000;
  for (const sweep of sweeps) {
    while (sweep.state === 'reading') {
      if (performance.now() > deadline) return false;
      await sweepStep(sweep);
    }
  }
  return true;
}

/** Scrolls everything back. */
async function endSweeps() {
  for (const { view, before } of sweeps) if (isMonaco(view)) await scrollViewTo(view, before);
  await returnToPlaces();
  keptPlaces = [];
}

/** Hands over what the sweeps have gathered: each view's text, and notes on the views that were not read whole.
 * @returns {{texts: Map<Element, string>, partial: PartialNote[]}} */
function takeSweeps() {
  const texts = new Map();
  const partial = [];
  for (const { view, rows, state } of sweeps.splice(0)) {
    const text = rows.map((row) => row.text).join('\n');
    if (rows.length) texts.set(view.root, text).set(view.holder, text);
    if (!view.holder.isConnected) {
      throw new Refusal('page_changed', 'the page drew its list anew during the reading. Try again');
    }
    if (state === 'whole') continue;
    const note = describePartialView(view);
    partial.push({ ...note, shown: rows.length || note.shown });
  }
  return { texts, partial };
}
