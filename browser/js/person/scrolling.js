// A replay scrolls to its target by itself. A person's scrolling is a step only if it has made the page draw that.

/** The scrolling since the latest step. elements and text are what the scroller held before it. stops holds the
 * furthest position that it reached at each of its heights, since a list that grows must be scrolled once for each.
 * @type {{scroller: Element, elements: WeakSet<Element>, text: string, start: number,
 *   stops: Map<number, number>, listening: AbortController} | null} */
let scrolling = null;
const MAX_SCROLL_STOPS = 200;

/** @param {Event} _ @param {Element} hit what is under the wheel, or has the scrollbar */
function onPersonScroll(_, hit) {
  const scroller = flatClosest(hit, isScrollingPane) ?? pageScroller();
  if (scrolling?.scroller === scroller) return;
  forgetScrolling();
  /** @type {Map<number, number>} */
  const stops = new Map();
  const listening = new AbortController();
  const elements = new WeakSet(deepElements(scroller));
  scrolling = { scroller, elements, text: scroller.textContent ?? '', start: scroller.scrollTop, stops, listening };
  const noteStop = () => {
    if (stops.size < MAX_SCROLL_STOPS) stops.set(scroller.scrollHeight, scroller.scrollTop);
  };
  const source = scroller === pageScroller() ? document : scroller;
  source.addEventListener('scroll', noteStop, { signal: listening.signal });
}

function forgetScrolling() {
  scrolling?.listening.abort();
  scrolling = null;
}

/** Adds the steps that scroll as the person has, if el was not there before. @param {Element} el */
function addScrollingTo(el) {
  if (!scrolling || !flatContains(scrolling.scroller, el)) return;
  const { scroller, elements, text, start, stops } = scrolling;
  // A virtual list may show another record in the same elements.
  if (elements.has(el) && text.includes(el.closest(ROW)?.textContent ?? '')) return;
  const place = scroller === pageScroller() && self === top ? {} : { target: targetFor(scroller) };
  let position = start;
  for (const stop of stops.values()) {
    if (stop !== position) addStep({ el: scroller, tool: 'scroll', args: { ...place, deltaY: stop - position } });
    position = stop;
  }
}
