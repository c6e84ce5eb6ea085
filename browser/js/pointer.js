// Where to put the pointer on an element.

/** @typedef {{x: number, y: number}} Point */

/** @param {DOMRect | null} box @returns {Box} */
function plainBox(box) {
  return { x: box?.x ?? 0, y: box?.y ?? 0, width: box?.width ?? 0, height: box?.height ?? 0 };
}

/** @param {Box} box @returns {boolean} */
function inViewport(box) {
  return box.x + box.width > 0 && box.y + box.height > 0 && box.x < innerWidth && box.y < innerHeight;
}

/** @param {Point} point @returns {Element | null} */
function elementUnder({ x, y }) {
  let el = document.elementFromPoint(x, y);
  while (el?.shadowRoot instanceof ShadowRoot) {
    const inner = el.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === el) break;
    el = inner;
  }
  return el;
}

/** Whether a click on hit works el: hit is el, a part of it, its label or its styled wrapper.
 * @param {Element | null} hit @param {Element} el @returns {boolean} */
function reaches(hit, el) {
  if (!hit) return false;
  if (flatContains(drawnEditorOf(el) ?? el, hit)) return true;
  // A link inside a label takes the click for itself.
  const taker = flatClosest(hit, (at) => at instanceof HTMLLabelElement || isControl(at));
  if (taker instanceof HTMLLabelElement && taker.control === el) return true;
  if (taker && !flatContains(taker, el)) return false;
  // Text slotted into a component's control is reported as the component.
  if (hit.shadowRoot && flatContains(hit, el) && el.querySelector('slot')) return true;
  return el instanceof HTMLInputElement && decorates(hit, el);
}

/** Whether hit belongs to a snug wrapper that holds this field and no other.
 * @param {Element} hit @param {HTMLInputElement} field @returns {boolean} */
function decorates(hit, field) {
  if (roleOf(field) === 'button') return false;
  let wrapper = flatParent(field);
  for (let depth = 0; wrapper && !flatContains(wrapper, hit); depth++) wrapper = depth < 2 ? flatParent(wrapper) : null;
  if (!wrapper || isCollection(wrapper) || getComputedStyle(hit).position === 'fixed') return false;
  const height = field.getBoundingClientRect().height + 48;
  return (
    wrapper.getBoundingClientRect().height <= height &&
    hit.getBoundingClientRect().height <= height &&
    deepElements(wrapper).filter((el) => el instanceof HTMLInputElement && isListed(el)).length <= 1
  );
}

/** @param {Element | null} hit @param {Element} el @returns {Refusal} */
function coveredBy(hit, el) {
  if (!hit) return new Refusal('not_visible', `${mention(el)} can't be scrolled into the viewport`);
  if (flatContains(hit, el)) {
    const modal = document.querySelector('dialog:modal');
    if (!modal || flatContains(modal, el)) {
      return new Refusal(
        'covered',
        `${mention(el)} is clipped, inert or takes no pointer events; ${mention(hit)} would get the click`,
      );
    }
    hit = modal;
  }
  let overlay = hit;
  for (let at = flatParent(hit); at && !flatContains(at, el); at = flatParent(at)) overlay = at;
  if (!boxOf(overlay) && !printedName(overlay)) overlay = hit;
  return new Refusal(
    'covered',
    `${mention(el)} is covered by ${mention(overlay)}. Close or answer that first (snapshot lists its controls)`,
  );
}

/** A point of el that the pointer can reach, near its middle if possible.
 * @param {Element} el @param {Element} surface @param {number[]} [preferred] fractions of its box
 * @returns {Point | Refusal} */
function reachablePoint(el, surface, preferred) {
  const lines = [...surface.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  const middle = () => 0.35 + Math.random() * 0.3;
  const spots = [preferred ?? [middle(), middle()], [0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]];
  /** @type {Element | null} */
  let obstacle = null;
  /** @type {Point | null} */
  let onInnerControl = null;
  for (const box of (lines.length ? lines : [plainBox(boxOf(surface))]).filter(inViewport).slice(0, 4)) {
    const left = Math.max(box.x, 0);
    const top = Math.max(box.y, 0);
    const width = Math.min(box.x + box.width, innerWidth) - left;
    const height = Math.min(box.y + box.height, innerHeight) - top;
    const points = spots.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
    // A bent line may pass through none of those.
    if (isWire(surface)) points.push(...[0.5, 0.25, 0.75].map((share) => pointAlong(surface, share)));
    for (const { x, y } of points) {
      // A mouse reports whole pixels.
      const point = { x: Math.floor(x), y: Math.floor(y) };
      const hit = elementUnder(point);
      if (!reaches(hit, el)) {
        obstacle ??= hit;
        continue;
      }
      if (!flatContains(el, hit) || !worksInnerControl(hit, el)) return point;
      onInnerControl ??= point;
    }
  }
  return onInnerControl ?? coveredBy(obstacle, el);
}

/** Whether a click on hit works a control inside el, such as a card's Delete button, in place of el itself.
 * @param {Element | null} hit @param {Element} el @returns {boolean} */
function worksInnerControl(hit, el) {
  const takesClicks = (/** @type {Element} */ at) => isControl(at) || (!isRegion(at) && isListed(at));
  const receiver = flatClosest(hit, (at) => at === el || takesClicks(at) || soleControl(at));
  if (!receiver || receiver === el) return false;
  // A component that wraps a field or a button is that control to a person.
  return !el.shadowRoot || !(takesText(receiver) || showsOnly(el, receiver));
}

const MOVING_PROPERTY = /^(transform|translate|scale|left|right|top|bottom|inset|margin|width|height|max)/;

/** Whether an animation of that property is running and will end.
 * @param {Animation} animation @param {RegExp} property @returns {boolean} */
function isFiniteAnimation(animation, property) {
  const effect = animation.effect;
  return (
    animation.playState === 'running' &&
    effect instanceof KeyframeEffect &&
    animation.timeline instanceof DocumentTimeline &&
    effect.getComputedTiming().endTime !== Infinity &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => property.test(name)))
  );
}

/** @param {Element} el @returns {Refusal} */
function stillMoving(el) {
  return new Refusal('not_stable', `${mention(el)} keeps moving`, 'await_rest');
}

const FRAME_MS = 17;

/** Where each element last was, and when. @type {WeakMap<Element, {x: number, y: number, at: number}>} */
const lastCentres = new WeakMap();

/** Records el's place and says how long it has been there by the animations' clock, or -1 if it has moved.
 * @param {Element} el @returns {number} */
function restingFor(el) {
  const box = plainBox(boxOf(el));
  const now = { x: box.x + box.width / 2, y: box.y + box.height / 2, at: Number(document.timeline.currentTime) };
  const last = lastCentres.get(el);
  if (last && Math.hypot(now.x - last.x, now.y - last.y) < 1) return now.at - last.at;
  lastCentres.set(el, now);
  return -1;
}

/** Scrolls el into reach and picks a point on it. `resting` says that it is known not to move.
 * @param {number} number @param {{enabled: boolean, scroll: boolean, position?: Point | null, grip?: boolean}} needs
 * @returns {Point & {resting: boolean, popup: Box | null, width: number}} */
function aim(number, needs) {
  const el = elementAt(number);
  const surface = standIn(el);
  if (needs.enabled && matches(el, 'input[type=file]')) {
    throw new Refusal(
      'wrong_element',
      'that is a file input, and a click would only open a chooser',
      'attach_to_input',
    );
  }
  if (!isVisible(surface)) {
    throw new Refusal('not_visible', `${mention(el)} is not visible. Open what holds it, or choose another element`);
  }
  if (needs.enabled && (isDisabled(el) || isDisabled(innerControl(el) ?? el))) {
    throw new Refusal('disabled', `${mention(el)} is disabled. Complete what the page asks for first`);
  }
  if (
    flatClosest(surface, (at) => at.getAnimations().some((animation) => isFiniteAnimation(animation, MOVING_PROPERTY)))
  ) {
    throw stillMoving(el);
  }
  const pick = () =>
    needs.position
      ? reachablePosition(el, surface, needs.position, needs.scroll)
      : reachablePoint(el, surface, needs.grip ? gripOf(el) : undefined);
  let point = pick();
  for (const block of /** @type {ScrollLogicalPosition[]} */ (needs.scroll ? ['center', 'end', 'start'] : [])) {
    if (!(point instanceof Refusal)) break;
    const scrolled = surface instanceof HTMLAreaElement ? imageOf(surface) : surface;
    scrolled?.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    point = pick();
  }
  if (point instanceof Refusal) throw point;
  const rest = restingFor(surface);
  const { width, height } = plainBox(boxOf(surface));
  return {
    ...point,
    resting: rest > FRAME_MS || isStill(),
    popup: popupAround(surface),
    width: Math.min(width, height),
  };
}

/** The box of the menu or other popup that el is in, which may close if the pointer strays.
 * @param {Element} el @returns {Box | null} */
function popupAround(el) {
  const floats = (/** @type {Element} */ at) => /absolute|fixed/.test(getComputedStyle(at).position);
  const popup = flatClosest(flatParent(el), (at) => matches(at, '[role=menu]') || floats(at));
  return popup && plainBox(popup.getBoundingClientRect());
}

/** The one control that a component's shadow tree holds.
 * @param {Element} el @returns {Element | null} */
function innerControl(el) {
  const inner = el.shadowRoot ? deepElements(el.shadowRoot).filter(isControl) : [];
  return inner.length === 1 ? inner[0] : null;
}

/** The control of a component that shows nothing else.
 * @param {Element} el @returns {Element | null} */
function soleControl(el) {
  const control = innerControl(el);
  return control && showsOnly(el, control) ? control : null;
}

/** Whether el has no text or picture outside that part.
 * @param {Element} el @param {Element} part @returns {boolean} */
function showsOnly(el, part) {
  const isOtherPicture = (/** @type {Element} */ at) => matches(at, 'img, video, canvas') && !flatContains(part, at);
  return flatText(el, 1, (at) => at === part) === '' && !deepElements(el).some(isOtherPicture);
}

/** @param {number} number */
function reveal(number) {
  elementAt(number).scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
}

/** Maps a box of a child frame's viewport into this one's. With `check`, its corner must be reachable.
 * @param {number} ownerNumber @param {Box} inner @param {boolean} check @returns {Box} */
function fromChildFrame(ownerNumber, inner, check) {
  const owner = /** @type {HTMLElement} */ (elementAt(ownerNumber));
  const outer = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const scale = owner.offsetWidth ? outer.width / owner.offsetWidth : 1;
  const box = {
    x: outer.x + (owner.clientLeft + parseFloat(style.paddingLeft) + inner.x) * scale,
    y: outer.y + (owner.clientTop + parseFloat(style.paddingTop) + inner.y) * scale,
    width: inner.width * scale,
    height: inner.height * scale,
  };
  if (check) {
    const hit = elementUnder(box);
    // A frame in a closed shadow root is reported as the root's host.
    const root = owner.getRootNode();
    if (hit !== owner && !(root instanceof ShadowRoot && root.elementFromPoint(box.x, box.y) === owner)) {
      throw coveredBy(hit, owner);
    }
  }
  return box;
}

/** @param {number} number @returns {Box | null} */
function visibleBox(number) {
  const el = elementAt(number);
  return isVisible(el) ? plainBox(boxOf(el)) : null;
}

/** @returns {{width: number, height: number, x: number, y: number, pageWidth: number, pageHeight: number}} */
function viewport() {
  const root = pageScroller();
  return {
    width: innerWidth,
    height: innerHeight,
    x: scrollX,
    y: scrollY,
    pageWidth: Math.max(root.scrollWidth, root.clientWidth),
    pageHeight: Math.max(root.scrollHeight, root.clientHeight),
  };
}
