// Sends the mouse, the wheel and touches of the person who has taken over.

const BUTTONS = ['left', 'middle', 'right'];
/** A finger that moves less than this many pixels has tapped. */
const TAP_SLOP = 8;
/** The pixels of a wheel's pixel, line and page. */
const WHEEL_UNITS = [1, 40, 800];

/** @typedef {{clientX: number, clientY: number}} Spot */

/** @param {MouseEvent | KeyboardEvent} event @returns {number} the modifiers, as CDP counts them */
function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }) {
  return (altKey ? 1 : 0) | (ctrlKey ? 2 : 0) | (metaKey ? 4 : 0) | (shiftKey ? 8 : 0);
}

/** @returns {number} the page's pixels in one of ours */
function pageScale() {
  return pictured.width / byId('picture').getBoundingClientRect().width;
}

/** @param {string} kind @param {Spot} at @param {object} [fields] */
function sendMouse(kind, { clientX, clientY }, fields) {
  const box = byId('picture').getBoundingClientRect();
  if (!isDriving() || box.width === 0) return;
  const x = Math.round((clientX - box.left) * pageScale());
  const y = Math.round((clientY - box.top) * pageScale());
  send('mouse', { page: pictured.page, mouse: { kind, x, y, ...fields } });
}

/** @param {string} kind @param {MouseEvent} event */
function sendButton(kind, event) {
  sendMouse(kind, event, { button: BUTTONS[event.button], clickCount: event.detail, modifiers: modifiersOf(event) });
}

function listenToPointer() {
  const picture = byId('picture');
  /** The buttons that went down on the picture, whose moves and release count anywhere. @type {Set<number>} */
  const held = new Set();
  picture.addEventListener('mousedown', (event) => {
    if (!isDriving()) return;
    event.preventDefault();
    closePicker();
    held.add(event.button);
    sendButton('down', event);
  });
  addEventListener('mouseup', (event) => {
    if (held.delete(event.button)) sendButton('up', event);
  });
  addEventListener('mousemove', (event) => {
    if (held.size || event.target === picture) sendMouse('move', event, { modifiers: modifiersOf(event) });
  });
  picture.addEventListener('contextmenu', (event) => {
    if (isDriving()) event.preventDefault();
  });
  const onWheel = (/** @type {WheelEvent} */ event) => {
    // With Control the wheel zooms, which is left to the person's own browser.
    if (!isDriving() || event.ctrlKey) return;
    event.preventDefault();
    const unit = WHEEL_UNITS[event.deltaMode];
    sendMouse('wheel', event, { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  };
  picture.addEventListener('wheel', onWheel, { passive: false });
  listenToTouch(picture);
}

/** A finger taps to click, moves up or down to scroll, and moves sideways to drag, as on a slider.
 * @param {HTMLElement} picture */
function listenToTouch(picture) {
  /** @type {{start: Spot, last: Spot, gesture: 'tap' | 'scroll' | 'drag'} | null} */
  let touch = null;
  const left = { button: 'left', clickCount: 1 };
  const isFinger = (/** @type {PointerEvent} */ event) => event.pointerType === 'touch' && event.isPrimary;
  picture.addEventListener('pointerdown', (event) => {
    if (!isFinger(event) || !isDriving()) return;
    // This keeps the browser from making mouse events of the touch.
    event.preventDefault();
    byId('picker').hidden = true;
    touch = { start: event, last: event, gesture: 'tap' };
    sendMouse('move', event);
  });
  picture.addEventListener('pointermove', (event) => {
    if (!touch || !isFinger(event)) return;
    const across = Math.abs(event.clientX - touch.start.clientX);
    const down = Math.abs(event.clientY - touch.start.clientY);
    if (touch.gesture === 'tap' && Math.max(across, down) > TAP_SLOP) {
      touch.gesture = across > down ? 'drag' : 'scroll';
      if (touch.gesture === 'drag') sendMouse('down', touch.start, left);
    }
    if (touch.gesture === 'drag') sendMouse('move', event);
    if (touch.gesture === 'scroll') {
      sendMouse('wheel', touch.start, { deltaY: (touch.last.clientY - event.clientY) * pageScale() });
    }
    touch.last = event;
  });
  picture.addEventListener('pointerup', (event) => {
    if (!touch || !isFinger(event)) return;
    if (touch.gesture === 'tap') sendMouse('down', event, left);
    if (touch.gesture !== 'scroll') sendMouse('up', event, left);
    touch = null;
  });
  picture.addEventListener('pointercancel', () => {
    if (touch) send('letGo');
    touch = null;
  });
}
