// Remembers how a document and its panes are scrolled, so that a reading can leave them as they were.

/** @type {{el: Element, left: number, top: number}[]} */
let keptPlaces = [];

function keepPlaces() {
  keptPlaces = deepElements(document)
    .filter((el) => el.scrollHeight > el.clientHeight || el.scrollWidth > el.clientWidth)
    .map((el) => ({ el, left: el.scrollLeft, top: el.scrollTop }));
}

/** A virtual list may move again once it has drawn the rows of its old place, so this takes two rounds. */
async function returnToPlaces() {
  for (let round = 0; round < 2; round++) {
    const moved = keptPlaces.filter(({ el, left, top }) => el.scrollLeft !== left || el.scrollTop !== top);
    if (!moved.length) return;
    for (const { el, left, top } of moved) el.scrollTo({ left, top, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
  }
}

/** Whether an element holds more than fits its height, and does not pass that on to the viewport.
 * @param {Element} el @returns {boolean} */
function overflowsItself(el) {
  if (el === document.documentElement || el.scrollHeight <= el.clientHeight + 1) return false;
  return el !== document.body || getComputedStyle(document.documentElement).overflowY !== 'visible';
}

/** Whether a person can scroll up and down inside an element. The document's own scrolling does not count.
 * @param {Element} el @returns {boolean} */
function isScrollingPane(el) {
  if (!overflowsItself(el)) return false;
  const overflow = getComputedStyle(el).overflowY;
  // Libraries that draw their own scrollbars hide the overflow.
  return /auto|scroll/.test(overflow) || (overflow === 'hidden' && matches(el, '.ps, [class*=scroll i]'));
}

/** @returns {Element} */
function pageScroller() {
  return document.scrollingElement ?? bodyElement();
}
