// Finds the elements in the viewport, at a cost that hardly grows with the page.

/** The number of children past which a parent's are searched by their position, and not each measured. */
const MANY_CHILDREN = 400;
/** How many children in a row must be off the screen for such a search to stop. */
const OFF_SCREEN_RUN = 12;
/** The number of elements past which a snapshot saves time where it can. */
const HUGE_PAGE = 5000;
const DIALOG = 'dialog[open], [aria-modal=true], [role=dialog], [role=alertdialog], :popover-open';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/** @returns {Edges} */
function screenEdges() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** @param {Edges} a @param {Edges} b @returns {Edges | null} */
function overlapOf(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const right = Math.min(a.right, b.right);
  const bottom = Math.min(a.bottom, b.bottom);
  return left < right && top < bottom ? { left, top, right, bottom } : null;
}

/** @param {number} count @returns {boolean} */
function hasMoreElementsThan(count) {
  return document.getElementsByTagName('*').item(count) !== null;
}

/** The topmost elements at some points of the viewport.
 * @param {number[][]} spots shares of its width and height @returns {Element[]} */
function elementsAtSpots(spots) {
  return spots.flatMap(([across, down]) => elementUnder({ x: innerWidth * across, y: innerHeight * down }) ?? []);
}

/** Elements that may be drawn in the viewport though their ancestors are elsewhere, as a fixed banner is.
 * @returns {Element[]} */
function strayElements() {
  const shares = [0.04, 0.25, 0.5, 0.75, 0.96];
  const grid = shares.flatMap((across) => shares.map((down) => [across, down]));
  // A hit test takes longer on a larger page, and so does a query with several selectors.
  const spots = hasMoreElementsThan(HUGE_PAGE) ? [0.5, 0.96].map((down) => [0.5, down]) : grid;
  const popups = ['dialog[open]', '[popover]', '[role]']
    .flatMap((css) => [...document.querySelectorAll(css)])
    .filter((el) => matches(el, `${DIALOG}, [role=menu], [role=listbox], [role=alert]`) && el.checkVisibility());
  return [...elementsAtSpots(spots), ...popups.slice(0, 50)];
}

/** The first child in a range that has a box. A filtered list may hide long runs of its rows.
 * @param {HTMLCollection} children @param {number} from @param {number} to
 * @returns {{index: number, box: DOMRect} | null} */
function firstWithBox(children, from, to) {
  for (let index = from; index < to; index++) {
    const box = boxOf(children[index]);
    if (box) return { index, box };
  }
  return null;
}

/** The children of a long list that are in the viewport or just past it.
 * @param {HTMLCollection} children @returns {Element[]} */
function childrenNearScreen(children) {
  const count = children.length;
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    const drawn = firstWithBox(children, middle, high);
    if (drawn && drawn.box.bottom <= 0) low = drawn.index + 1;
    else high = middle;
  }
  const near = [];
  let misses = 0;
  for (let i = low; i < count && misses < OFF_SCREEN_RUN; i++) {
    const box = boxOf(children[i]);
    if (!box && !isRendered(children[i])) continue;
    near.push(children[i]);
    misses = box && box.top < innerHeight ? 0 : misses + 1;
  }
  return near;
}

/** What the viewport shows at one moment. */
class ScreenContent {
  /** The part of each element that shows. @type {Map<Element, Edges>} */
  shown = new Map();
  /** The shown elements and their ancestors. @type {Set<Element>} */
  holders = new Set();
  /** The shown elements that are out of the flow. @type {Element[]} */
  floating = [];
  /** The children that were looked at, for a parent that has too many. @type {Map<Element, Element[]>} */
  sampled = new Map();
  /** The blocks that lie outside the viewport with all that they hold. @type {Set<Node>} */
  distant = new Set();
  /** The stray elements and their ancestors. @type {Set<Element>} */
  leads = new Set();

  /** @param {Element[]} hits elements that are known to be in the viewport */
  constructor(hits) {
    for (const stray of [...hits, ...strayElements()]) addWithAncestors(this.leads, stray);
    this.screen = screenEdges();
    const stack = [{ el: bodyElement(), frame: this.screen }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const frame = this.measure(next.el, next.frame);
      if (!frame) continue;
      for (const el of this.childElements(next.el).reverse()) stack.push({ el, frame });
    }
  }

  /** Notes how much of el shows within a frame. It returns the frame of el's children, or null if none can show.
   * @param {Element} el @param {Edges} outer @returns {Edges | null} */
  measure(el, outer) {
    // A level line and the area of an image map have no size of their own.
    const isShape = el instanceof SVGGeometryElement || el instanceof HTMLAreaElement;
    const box = (isShape && boxOf(el)) || memoized(borderBox, el);
    const isEmpty = box.width === 0 || box.height === 0;
    if (isEmpty && !isRendered(el)) return null;
    if (!isEmpty && !overlapOf(box, this.screen)) {
      const spillsIn = box.bottom <= 0 && box.top + el.scrollHeight > 0;
      if (spillsIn || this.leads.has(el)) return outer;
      if (PLAIN_BLOCK_TAGS.has(el.localName)) this.distant.add(el);
      return null;
    }
    const style = styleOf(el);
    const floats = style.position === 'fixed' || style.position === 'absolute';
    const frame = floats ? this.screen : outer;
    const part = overlapOf(box, frame);
    if (part) {
      this.shown.set(el, part);
      addWithAncestors(this.holders, el);
      if (floats) this.floating.push(el);
    }
    const clips = part && style.overflow !== 'visible' && el !== bodyElement();
    return clips ? part : frame;
  }

  /** @param {Element} el @returns {Element[]} */
  childElements(el) {
    const parent = bare(el);
    if (parent.shadowRoot || parent.childElementCount <= MANY_CHILDREN) {
      return memoized(flatChildren, el).filter((child) => child instanceof Element);
    }
    const leads = [...this.leads].filter((lead) => bare(lead).parentNode === el);
    // Overlays are mostly put at one end of their parent.
    const all = parent.children;
    const first = Array.from({ length: OFF_SCREEN_RUN }, (_, i) => all[i]);
    const last = Array.from({ length: OFF_SCREEN_RUN }, (_, i) => all[all.length - OFF_SCREEN_RUN + i]);
    const inOrder = new Set([...first, ...childrenNearScreen(all), ...last]);
    const children = [...inOrder.union(new Set(leads))];
    this.sampled.set(el, children);
    return [...children];
  }

  /** The children that a walk of the viewport visits. A block off the screen has none, but still ends a passage.
   * @param {Element} el @returns {Node[]} */
  childrenOf(el) {
    if (!this.holders.has(el) && !/^(inline|contents|table-cell)/.test(styleOf(el).display)) return [];
    const sample = this.sampled.get(el);
    if (!sample) return memoized(flatChildren, el);
    /** @type {Node[]} */
    const nodes = [];
    for (const child of sample) {
      nodes.push(child);
      for (let at = bare(child).nextSibling; at && !(at instanceof Element); at = at.nextSibling) nodes.push(at);
    }
    return nodes;
  }

  /** @param {Element | Passage} item @returns {boolean} */
  shows(item) {
    if (item instanceof Element) return this.holders.has(standIn(item));
    if (!this.holders.has(item.el)) return false;
    const range = document.createRange();
    range.setStartBefore(item.first);
    range.setEndAfter(item.last);
    return range.collapsed || overlapOf(range.getBoundingClientRect(), this.screen) !== null;
  }
}

/** @param {Set<Element>} set @param {Element} el */
function addWithAncestors(set, el) {
  for (let at = /** @type {Element | null} */ (el); at && !set.has(at); at = flatParent(at)) set.add(at);
}
