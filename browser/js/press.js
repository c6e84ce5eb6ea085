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

/** @typedef {{stop: AbortController, miss: Refusal | null, slipped: boolean}} PressGuard */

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
  const guard = { stop: new AbortController(), miss: null, slipped: false };
  pressGuard = guard;
  let judged = false;
  const judge = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    const target = event.composedPath().find((at) => at instanceof Element) ?? null;
    if (!judged && !reaches(target, el)) guard.miss = coveredBy(target, el);
    judged = true;
    // An element that is merely covered by now has mostly opened a menu on the press.
    if (event.type === 'pointerup' && el.isConnected && isVisible(el) && !reaches(target, el)) {
      const box = plainBox(boxOf(standIn(el)));
      guard.slipped = point.x < box.x || point.y < box.y || point.x > box.x + box.width || point.y > box.y + box.height;
    }
    if (guard.miss) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  const signal = guard.stop.signal;
  for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal });
  // A call that is cancelled never releases the guard, and a person may click next.
  setTimeout(() => guard.stop.abort(), 2000);
  markSchedulers();
}

/** @returns {boolean} whether the element moved away between the press and the release */
function confirmPress() {
  const guard = pressGuard;
  pressGuard = null;
  guard?.stop.abort();
  if (guard?.miss) throw guard.miss;
  return guard?.slipped ?? false;
}
