// Proof that a press landed on its element.

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];

/** @typedef {{stop: AbortController, miss: Refusal | null, isLost: boolean}} PressGuard */

/** @type {PressGuard | null} */
let pressGuard = null;

/** With the pointer in place, checks that el has not moved or been covered. Until confirmPress,
 * a press that lands elsewhere all the same is kept from the page.
 * @param {number} number @param {Point} point @param {boolean} needsHover */
async function guardPress(number, point, needsHover) {
  const el = elementAt(number);
  if (document.pointerLockElement) {
    // A locked pointer gives every press to the element that holds it. The next try finds it free.
    document.exitPointerLock();
    throw stillMoving(el);
  }
  let rest = restingFor(standIn(el));
  // Within one tick of the animations' clock, all that moves is in the same place.
  for (let frames = 0; rest >= 0 && rest < FRAME_MS / 2 && !isStill() && frames < 3; frames++) {
    await nextFrame();
    rest = restingFor(standIn(elementAt(number)));
  }
  if (rest < 0) throw stillMoving(el);
  const hit = elementUnder(point);
  if (!reaches(hit, el)) throw coveredBy(hit, el);
  // The browser routes input to a frame by a map that lags behind scrolling.
  // In a document with no doctype, :hover by itself matches only links.
  if (needsHover && !document.querySelector(':root:hover')) throw stillMoving(el);
  pressGuard?.stop.abort();
  /** @type {PressGuard} */
  const guard = { stop: new AbortController(), miss: null, isLost: false };
  pressGuard = guard;
  let judged = false;
  const judge = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    const target = innermostTarget(event);
    if (!judged && !reaches(target, el)) guard.miss = coveredBy(target, el);
    judged = true;
    if (guard.miss) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  const signal = guard.stop.signal;
  for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal });
  watchRelease(el, point, guard);
  // A call that is cancelled never releases the guard, and a person may click next.
  setTimeout(() => guard.stop.abort(), 2000);
  markSchedulers();
}

/** Notes in the guard whether el loses its click, since it moves away or is redrawn while the button is down.
 * @param {Element} el @param {Point} point @param {PressGuard} guard */
function watchRelease(el, point, guard) {
  /** What was pressed, if the page's handlers have left it alone, as they do when they wait for the click.
   * @type {Element | null} */
  let pressed = null;
  /** @param {MouseEvent} event */
  const notePress = (event) => {
    const awaitsClick = event.button === 0 && !event.defaultPrevented && !takesText(el) && !hearsPress(el);
    if (event.isTrusted && awaitsClick && el.isConnected) pressed = innermostTarget(event);
  };
  /** @param {Event} event */
  const noteRelease = (event) => {
    if (!event.isTrusted) return;
    const target = innermostTarget(event);
    const wasRedrawn = pressed?.isConnected === false && isPartOfLookalike(target, el);
    guard.isLost = wasRedrawn || (!reaches(target, el) && hasLeft(standIn(el), point));
  };
  /** @param {Event} event */
  const noteClick = (event) => {
    const target = innermostTarget(event);
    // The browser may give the click to what is left of the element.
    if (event.isTrusted && reaches(target, el)) guard.isLost = false;
  };
  const signal = guard.stop.signal;
  // As the press bubbles, this comes after the page's handlers and before the focus moves.
  addEventListener('mousedown', notePress, { signal });
  addEventListener('pointerup', noteRelease, { capture: true, signal });
  addEventListener('click', noteClick, { capture: true, signal });
}

/** Whether target is in el or in a copy of it. A menu that has closed leaves none under the pointer.
 * @param {Element | null} target @param {Element} el @returns {boolean} */
function isPartOfLookalike(target, el) {
  if (reaches(target, el)) return true;
  return flatClosest(target, (at) => at.localName === el.localName && at.textContent === el.textContent) !== null;
}

/** Whether el is on show in another place. One that is merely covered by now has mostly opened a menu on the press.
 * @param {Element} el @param {Point} point @returns {boolean} */
function hasLeft(el, point) {
  if (!el.isConnected || !isVisible(el)) return false;
  const box = plainBox(boxOf(el));
  return point.x < box.x || point.y < box.y || point.x > box.x + box.width || point.y > box.y + box.height;
}

/** @param {Element} el @returns {boolean} whether el is known to act on the press itself */
function hearsPress(el) {
  return listensFor(el, 'press') || matches(el, '[onmousedown], [onpointerdown]');
}

/** @returns {boolean} whether the element moved away or was redrawn between the press and the release */
function confirmPress() {
  const guard = pressGuard;
  pressGuard = null;
  guard?.stop.abort();
  if (guard?.miss) throw guard.miss;
  return guard?.isLost ?? false;
}
