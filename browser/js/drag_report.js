// Says what a drag moved, by comparing the dragged element and those around it with how they were at the press.

/** An element's box within its parent, which scrolling does not change, and the attributes that place it.
 * @typedef {{el: Element, box: Box, placing: string, value: string | null}} Layout */

/** @typedef {object} DragOrigin
 * @property {Element} el
 * @property {string} name
 * @property {Point} point
 * @property {string} selection The text that was selected at the press.
 * @property {ListPlace[]} places
 * @property {Layout[]} layouts Of el, its ancestors and its first descendants.
 * @property {{pane: Element, left: number, top: number}[]} scrolls
 */

const PLACING_ATTRIBUTES = ['style', 'transform', 'x', 'y', 'cx', 'cy', 'width', 'height'];

/** @param {Element} el @returns {Layout} */
function layoutOf(el) {
  const box = plainBox(el.getBoundingClientRect());
  const parent = flatParent(el);
  // The box of an SVG group follows its children, so the drawing is the frame of reference.
  const frame = el instanceof SVGElement && el.ownerSVGElement ? el.ownerSVGElement : parent;
  if (frame && getComputedStyle(el).position !== 'fixed') {
    const outer = frame.getBoundingClientRect();
    const scrolls = frame !== document.scrollingElement;
    box.x += (scrolls ? frame.scrollLeft : 0) - outer.x;
    box.y += (scrolls ? frame.scrollTop : 0) - outer.y;
  }
  const placing = PLACING_ATTRIBUTES.map((name) => el.getAttribute(name) ?? '').join();
  const isRange = el instanceof HTMLInputElement && el.type === 'range';
  return { el, box, placing, value: isRange ? el.value : el.getAttribute('aria-valuenow') };
}

/** @param {Element} el @param {Point} point @returns {DragOrigin} */
function dragOrigin(el, point) {
  const places = listPlaces(el);
  const pressed = elementUnder(point) ?? el;
  const inner = flatContains(el, pressed) ? listPlaces(pressed).map((place) => place.el) : [];
  const related = new Set([...places.map((place) => place.el), ...inner, ...deepElements(el).slice(0, 200)]);
  return {
    el,
    name: mentionDragged(el),
    point,
    selection: getSelection()?.toString() ?? '',
    places,
    layouts: [...related].map(layoutOf),
    scrolls: clippingPanes(el).map((pane) => ({ pane, left: pane.scrollLeft, top: pane.scrollTop })),
  };
}

/** Items mostly have no name but their text.
 * @param {Element} el @returns {string} */
function mentionDragged(el) {
  const text = clip(squeeze(flatText(el, 60)), 60);
  return printedName(el) || !text ? mention(el) : `${mention(el)} ${JSON.stringify(text)}`;
}

/** A list's own name would be the text of all its items.
 * @param {Element} list @returns {string} */
function mentionList(list) {
  return list.hasAttribute('aria-label') ? mention(list) : mention(list).replace(/> ".*$/s, '>');
}

/** The elements in or among roots that have el's tag, and its id or else its text.
 * @param {Element} el @param {Element[]} roots @returns {Element[]} */
function lookalikesIn(el, roots) {
  const text = squeeze(el.textContent);
  const id = el.getAttribute('id');
  const all = new Set(roots.flatMap((root) => [root, ...root.querySelectorAll(CSS.escape(el.localName))]));
  const alike = [...all]
    .filter((other) => other.localName === el.localName)
    .filter((other) => (id ? other.getAttribute('id') === id : squeeze(other.textContent) === text));
  // A wrapper has the text of what it wraps, but more elements.
  const size = el.querySelectorAll('*').length;
  const sameSize = alike.filter((other) => other.querySelectorAll('*').length === size);
  return sameSize.length ? sameSize : alike;
}

/** Whether a removed element can be told from those that went with it. The handles of a list's items can't.
 * @param {Element} gone @param {DragOrigin} origin @returns {boolean} */
function isDistinct(gone, origin) {
  if (!gone.hasAttribute('id') && !squeeze(gone.textContent)) return false;
  const removed = origin.places.flatMap((place) => place.items).filter((el) => !el.isConnected);
  return lookalikesIn(gone, removed).length <= 1;
}

/** The element that a page has drawn in place of one that it removed.
 * @param {Element} gone @param {DragWatch} drag @returns {Element | undefined} */
function redrawnAs(gone, drag) {
  const added = [...drag.added].filter((node) => node instanceof Element);
  const fresh = added.filter((el) => el.isConnected);
  return lookalikesIn(gone, fresh).find(isVisible);
}

/** Whether el stands where the first of the places was, among the elements of its kind. The columns of a board that is
 * drawn anew may differ in nothing else.
 * @param {Element | null} el @param {ListPlace[]} places @returns {boolean} */
function standsAt(el, [place, ...above]) {
  if (!place || place.el.isConnected) return el === place?.el;
  const list = el && flatParent(el);
  if (!list) return false;
  const rank = (/** @type {Element} */ item, /** @type {Element[]} */ items) =>
    items
      .filter((other) => other.localName === item.localName && other.classList[0] === item.classList[0])
      .indexOf(item);
  return rank(el, itemsOfList(list)) === rank(place.el, place.items) && standsAt(list, above);
}

/** Whether list is the one that held the first of the places, or has been drawn in its stead.
 * @param {Element} list @param {ListPlace[]} places @returns {boolean} */
function isOwnList(list, [place, ...above]) {
  if (place.list.isConnected) return list === place.list;
  if (mentionList(list) !== mentionList(place.list)) return false;
  return list.hasAttribute('id') || list.textContent === place.list.textContent || standsAt(list, above);
}

/** @param {DragOrigin} origin @param {DragWatch} drag @returns {string} */
function describeReordering(origin, drag) {
  /** Whether a part of the dragged item has been found again, so that it is known to be in the page. */
  let isFound = false;
  for (const [depth, place] of origin.places.entries()) {
    const isGone = !place.el.isConnected;
    if (isGone && !isDistinct(place.el, origin)) continue;
    const el = isGone ? redrawnAs(place.el, drag) : place.el;
    if (!el && !isFound) return `${origin.name} has left ${depth === 0 ? 'the page' : 'its place'}`;
    const list = el && flatParent(el);
    // A drawing puts what is dragged last only to paint it on top.
    if (!list || el instanceof SVGElement) continue;
    const items = itemsOfList(list);
    const from = place.items.indexOf(place.el) + 1;
    const to = items.indexOf(el) + 1;
    if (from === 0 || to === 0) continue;
    const landing = `place ${to} of ${items.length} in ${mentionList(list)}`;
    if (!isOwnList(list, origin.places.slice(depth))) {
      return `${mentionDragged(el)} went from ${mentionList(place.list)} to ${landing}`;
    }
    // What holds the dragged item may only have been pushed along by something new.
    const mayBePushed = isFound && items.length !== place.items.length;
    const isReordered = isGone ? from !== to && !mayBePushed : hasNewIndex(el, place);
    if (isReordered) return `${mentionDragged(el)} went from place ${from} to ${landing}`;
    isFound ||= isGone;
  }
  // With nothing to know it by, an element has gone if nothing has come in its stead.
  const isReplaced = [...drag.added].some((node) => node instanceof Element && node.isConnected);
  return origin.el.isConnected || isReplaced ? '' : `${origin.name} has left the page`;
}

/** @param {DragOrigin} origin @param {Point} travel how far the pointer went @returns {string} */
function describeShift(origin, travel) {
  const pairs = origin.layouts.filter(({ el }) => isVisible(el)).map((was) => ({ was, now: layoutOf(was.el) }));
  const slider = pairs.find(({ was, now }) => was.value !== now.value);
  if (slider) return `${mention(slider.was.el)} went from ${slider.was.value} to ${slider.now.value}`;
  for (const { was, now } of pairs) {
    const x = Math.round(now.box.x - was.box.x);
    const y = Math.round(now.box.y - was.box.y);
    // What the page has not placed anew may only have been pushed along by other content.
    const isPlaced = was.placing !== now.placing;
    const followed = was.el === origin.el && Math.hypot(x - travel.x, y - travel.y) < 3;
    if ((x || y) && (isPlaced || followed)) return `${mentionDragged(was.el)} moved by (${x}, ${y})`;
    const grown = Math.abs(now.box.width - was.box.width) + Math.abs(now.box.height - was.box.height);
    if (isPlaced && grown >= 1) {
      return `${mentionDragged(was.el)} was resized to ${Math.round(now.box.width)} by ${Math.round(now.box.height)}`;
    }
  }
  return '';
}

/** Names what the page has added: in the destination, as a copy from a palette, or between the ends, as a wire.
 * @param {DragWatch} drag @returns {string} */
function describeAddition({ goal, added, origin }) {
  if (!goal || goal.el === origin?.el) return '';
  const fresh = [...added].filter((node) => node instanceof Element).filter((el) => el.isConnected);
  const copy = fresh.find((el) => flatContains(goal.el, el) && isVisible(el));
  if (copy) return `${mentionDragged(copy)} appeared in ${mentionList(goal.el)}`;
  if (!origin) return '';
  const joinsEnds = (/** @type {Element} */ el) => boxesMeet(el, origin.el) && boxesMeet(el, goal.el);
  const wire = fresh.find((el) => el instanceof SVGElement && el.checkVisibility() && joinsEnds(el));
  return wire ? `${mention(wire)} appeared between the two ends` : '';
}

/** @param {Element} one @param {Element} other @returns {boolean} */
function boxesMeet(one, other) {
  const a = one.getBoundingClientRect();
  const b = other.getBoundingClientRect();
  const slack = 4;
  return a.left < b.right + slack && b.left < a.right + slack && a.top < b.bottom + slack && b.top < a.bottom + slack;
}

/** Ends the watch. `answered` says that the page changed something after the release.
 * @param {Point} travel
 * @returns {{movement: string, addition: string, selected: string, onCanvas: boolean, dropped: boolean,
 *   answered: boolean}} */
function endDrag(travel) {
  const drag = currentDrag();
  drag.stop.abort();
  dragWatch = null;
  const { origin } = drag;
  const selection = getSelection()?.toString() ?? '';
  return {
    movement: origin ? describeReordering(origin, drag) || describeShift(origin, travel) : '',
    addition: describeAddition(drag),
    selected: origin && selection !== origin.selection ? clip(squeeze(selection), 60) : '',
    onCanvas: origin !== null && elementUnder(origin.point) instanceof HTMLCanvasElement,
    dropped: drag.dropped,
    answered: drag.answered,
  };
}
