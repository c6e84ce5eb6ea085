// How far a turn of the wheel has moved things.

/** @type {Element[]} */
let underWheel = [];

/** The summed scroll offsets of everything under a point, which change when a wheel turn has any effect.
 * Over a child frame they can't be seen from here.
 * @param {Point} point @returns {Point | null} */
function scrollOffsets(point) {
  const hit = elementUnder(point);
  if (hit && matches(hit, NESTED_DOCUMENTS)) return null;
  underWheel = [];
  for (let at = hit ?? document.scrollingElement; at; at = flatParent(at)) underWheel.push(at);
  // With no doctype the body holds the page's offsets, and a point may lie outside it.
  if (!underWheel.includes(pageScroller())) underWheel.push(pageScroller());
  return summedOffsets();
}

/** @returns {Point} */
function summedOffsets() {
  return underWheel.reduce((sum, el) => ({ x: sum.x + el.scrollLeft, y: sum.y + el.scrollTop }), { x: 0, y: 0 });
}

/** Waits until scrolling under the point has come to rest and returns how far it went.
 * @param {Point | null} before @returns {Promise<Point | null>} */
async function scrolledSince(before) {
  let last = before;
  let still = 0;
  for (let frames = 0; still < (last === before ? 8 : 2) && frames < 90; frames++) {
    await nextFrame();
    const now = before && summedOffsets();
    if (now?.x === last?.x && now?.y === last?.y) {
      still++;
    } else {
      last = now;
      still = 0;
    }
  }
  return last && before && { x: Math.round(last.x - before.x), y: Math.round(last.y - before.y) };
}
