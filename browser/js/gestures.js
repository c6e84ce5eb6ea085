// What a person can do with an element that has no control's role: click it, drag it, drop on it or scroll it.

const DRAG_CURSOR = /^(grab|grabbing|move|all-scroll)$/;
const CLICK_CURSOR = /^(pointer|crosshair|cell|zoom-in|zoom-out)$/;
/** Libraries that listen on an ancestor mark the parts that start a drag. */
const DRAG_MARKS =
  '[draggable=true], [aria-roledescription=draggable], [aria-roledescription=sortable], ' +
  '.ui-draggable-handle, .ui-sortable-handle, .ui-slider-handle';
/** These listen for presses and clicks only for the sake of their drags. */
const DRAG_WIDGETS = '.ui-draggable, .ui-sortable, .ui-resizable';
/** These say by their attributes that they open or do something, though they have no role. */
const ROLELESS_ITEM = '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded][tabindex]';
/** Parts of an app's frame, whose listeners keep track of the focus or serve what they hold. */
const CONTAINER_ROLE = /^(toolbar|tabpanel|tablist|menubar|region|main|navigation|dialog)$/;
const HANDLE = '[class*=handle i], [class*=grip i]';
const REMOVER_CLASS = /close(?!d)|remove|dismiss|delete(?!d)/i;
const PART_CLASS = new RegExp(`${REMOVER_CLASS.source}|twist|toggle|expander|caret`, 'i');
/** All the attributes and classes that the functions below take for a sign of a gesture. */
const GESTURE_ATTRIBUTE =
  '[draggable], [aria-roledescription], [aria-haspopup], [aria-expanded], ' +
  '[onclick], [onmousedown], [ondblclick], [oncontextmenu]';
const GESTURE_CLASS = new RegExp(`handle|grip|ui-droppable|ui-sortable|${PART_CLASS.source}`, 'i');
/** The commonest elements, of which no page makes a pane. */
const TEXT_TAGS = new Set(['span', 'a', 'li', 'em', 'b', 'i', 'strong', 'td', 'tr']);

/** @param {Element} el @param {string} kind as browser/listeners.go names it @returns {boolean} */
function listensFor(el, kind) {
  return listenedTo.get(el)?.includes(kind) ?? false;
}

/** @param {Element} el @returns {boolean} */
function isCollection(el) {
  return /^(html|body|ul|ol|table|tbody|form)$/.test(el.localName);
}

/** @param {Element} el @returns {string} */
function cursorOf(el) {
  return styleOf(el).cursor;
}

/** The cursor that el shows and does not merely inherit, or ''.
 * @param {Element} el @param {CSSStyleDeclaration} style @returns {string} */
function ownCursor(el, style = styleOf(el)) {
  const cursor = style.cursor;
  if (cursor === 'auto' || cursor === 'default') return '';
  const parent = flatParent(el);
  if (parent && !isCollection(parent) && memoized(cursorOf, parent) === cursor) return '';
  // A keyword follows the images of a custom cursor.
  return cursor.slice(cursor.lastIndexOf(' ') + 1);
}

/** @param {Element} el @returns {boolean} */
function startsPointerCursor(el) {
  return ownCursor(el) === 'pointer';
}

/** Whether el lets its children be dragged about, as a list of SortableJS does without marking them.
 * @param {Element | null} el @returns {el is Element} */
function isSortableList(el) {
  if (!el || !listensFor(el, 'press') || !listensFor(el, 'dragover')) return false;
  return !listensFor(el, 'click') && !isEditingHost(el);
}

/** @param {Element} el @returns {boolean} */
function isSortableItem(el) {
  if (isSortableList(bare(el).parentElement)) return !el.querySelector(HANDLE);
  if (!/handle|grip/i.test(el.getAttribute('class') ?? '')) return false;
  return flatClosest(flatParent(el), isSortableList) !== null;
}

/** Whether el is a plain item of a list that listens on behalf of its items.
 * @param {Element} el @returns {boolean} */
function isDelegatingItem(el) {
  const list = /^(li|tr)$/.test(el.localName) ? el.parentElement : null;
  if (!list || !(listensFor(list, 'click') || listensFor(list, 'press'))) return false;
  if (isSortableList(list) || matches(list, '.ui-sortable')) return false;
  return !deepElements(el).some((at) => isControl(at) || startsPointerCursor(at));
}

/** Whether el does something of its own inside a control, as the cross on a tab does.
 * @param {Element} el @param {Element} control @returns {boolean} */
function isSeparatePart(el, control) {
  const hasListener = listensFor(el, 'click') || listensFor(el, 'press') || el.hasAttribute('onclick');
  if (!hasListener && !isMarkedPart(el)) return false;
  const part = plainBox(boxOf(el));
  const whole = plainBox(boxOf(control));
  if (part.width * part.height > (whole.width * whole.height) / 2) return false;
  // The icon of an icon button, or the caption of any, is the control itself.
  return flatText(control, 1, (at) => at === el) !== '';
}

/** Whether el holds a control, and else whether it is too big for its listener to be about el alone.
 * @param {Element} el @returns {{holdsControl: boolean, isBig: boolean}} */
function contentsOf(el) {
  let size = 0;
  /** @param {Node} node @returns {boolean} */
  const search = (node) => {
    for (const child of flatChildren(node)) {
      if (!(child instanceof Element)) continue;
      size++;
      if ((isControl(child) && isRendered(child)) || search(child)) return true;
    }
    return false;
  };
  const holdsControl = search(el);
  return { holdsControl, isBig: size >= 30 };
}

/** Whether a click on el is one on a field that has a line of its own.
 * @param {Element} el @param {boolean} pointer @returns {boolean} */
function onlyLabelsField(el, pointer) {
  // A select's label may pass the focus on, but is no second select.
  const id = el.getAttribute('id');
  if (id && !pointer && document.querySelector(`[role=combobox][aria-labelledby~="${CSS.escape(id)}"]`)) return true;
  const label = flatClosest(el, (at) => at instanceof HTMLLabelElement);
  if (!(label instanceof HTMLLabelElement)) return false;
  if (label !== el && isSeparatePart(el, label)) return false;
  return label.control ? !matches(label.control, '[type=file]') : !pointer;
}

/** Whether el is the label through which alone a hidden input is worked.
 * @param {Element} el @returns {boolean} */
function standsForHiddenInput(el) {
  const input = el instanceof HTMLLabelElement ? el.control : null;
  if (!(input instanceof HTMLInputElement) || !/^(checkbox|radio|file|color)$/.test(input.type)) return false;
  return !isListed(input) || !isRendered(flatParent(input) ?? input);
}

/** Whether el, which shows a pointer or has a listener, is what that is meant for.
 * @param {Element} el @param {boolean} pointer @returns {boolean} */
function isOwnTarget(el, pointer) {
  if (isCollection(el) || onlyLabelsField(el, pointer)) return false;
  const control = flatClosest(flatParent(el), (at) => memoized(isPressable, at));
  if (control) return isSeparatePart(el, control);
  if (!pointer && CONTAINER_ROLE.test(roleOf(el)) && !el.hasAttribute('onclick')) return false;
  const { holdsControl, isBig } = contentsOf(el);
  if (!holdsControl) return pointer || !isBig || el instanceof SVGSVGElement;
  // Around other controls a listener is mostly delegation. A card has text of its own, and a pointer or a like
  // neighbour. So does the box of a combobox, which is listed itself.
  const hasLikeNeighbour = [el.previousElementSibling, el.nextElementSibling].some(
    (other) => other?.localName === el.localName && other.classList[0] === el.classList[0] && listenedTo.has(other),
  );
  return (
    (pointer || el.hasAttribute('onclick') || (hasLikeNeighbour && el.clientHeight < innerHeight * 0.75)) &&
    flatText(el, 1, (at) => isControl(at) || (!pointer && at.localName === 'label')) !== '' &&
    !el.shadowRoot &&
    !el.querySelector(':scope > input[role=combobox]')
  );
}

/** @param {Element} el @param {CSSStyleDeclaration} style @returns {boolean} */
function isScrollable(el, style) {
  if (!/auto|scroll/.test(style.overflow) || /^(html|body)$/.test(el.localName)) return false;
  return (
    (/auto|scroll/.test(style.overflowY) && el.scrollHeight > el.clientHeight + 4) ||
    (/auto|scroll/.test(style.overflowX) && el.scrollWidth > el.clientWidth + 4)
  );
}

/** The gestures of the mouse's buttons that el shows signs of taking.
 * @param {Element} el @param {string} cursor @returns {string[]} */
function buttonGestures(el, cursor) {
  /** @param {string} kind @param {string} attribute */
  const hears = (kind, attribute) => listensFor(el, kind) || el.hasAttribute(attribute);
  const isPressed = hears('click', 'onclick') || (hears('press', 'onmousedown') && !isSortableList(el));
  const isDrawnOn = el.localName === 'canvas' && listenedTo.has(el);
  const gestures = [];
  if (CLICK_CURSOR.test(cursor) || isDrawnOn || (isPressed && !matches(el, DRAG_WIDGETS))) gestures.push('clickable');
  if (hears('dblclick', 'ondblclick')) gestures.push('double-clickable');
  if (hears('contextmenu', 'oncontextmenu')) gestures.push('right-clickable');
  if (!gestures.length && listensFor(el, 'key') && matches(el, '[tabindex="0"]')) gestures.push('focusable');
  return gestures;
}

/** Whether el's class says that it works a part of a tab, a tree's item or a chip.
 * @param {Element} el @returns {boolean} */
function isMarkedPart(el) {
  const parent = bare(el).parentElement;
  if (!parent || !PART_CLASS.test(el.getAttribute('class') ?? '') || el.childElementCount > 1) return false;
  return (parent.closest('[role=tab], [role=treeitem]') !== null && !isMarkedPart(parent)) || isRemover(el, parent);
}

/** Whether el is the cross after the text of a chip, whose pointer cursor it shares.
 * @param {Element} el @param {Element} chip @returns {boolean} */
function isRemover(el, chip) {
  if (!REMOVER_CLASS.test(el.getAttribute('class') ?? '') || /[\p{L}\d]{2}/u.test(el.textContent ?? '')) return false;
  if (el.nextElementSibling || el.nextSibling?.textContent?.trim() || chip.closest('a, button, label')) return false;
  const isChip = roleOf(chip) === 'option' || (!isControl(chip) && getComputedStyle(chip).cursor === 'pointer');
  return isChip && flatText(chip, 1, (at) => at === el) !== '';
}

/** Whether el fills a clickable parent, so that the two are one thing to a person.
 * @param {Element} el @returns {boolean} */
function fillsClickableParent(el) {
  const parent = flatParent(el);
  if (!parent || isControl(parent) || el instanceof SVGElement || el.localName === 'canvas') return false;
  const inner = el.getBoundingClientRect();
  const outer = parent.getBoundingClientRect();
  const isSameSize = Math.abs(outer.width - inner.width) <= 4 && Math.abs(outer.height - inner.height) <= 4;
  return isSameSize && gesturesOf(parent).includes('clickable') && printedName(parent) === squeeze(flatText(el, 120));
}

/** The gestures of a control that its role does not imply.
 * @param {Element} el @returns {string[]} */
function controlGestures(el) {
  const cursor = DRAG_CURSOR.test(styleOf(el).cursor) ? ownCursor(el) : '';
  return isDraggable(el, cursor) ? ['draggable'] : [];
}

/** @param {Element} el @param {string} cursor @returns {boolean} */
function isDraggable(el, cursor) {
  if (DRAG_CURSOR.test(cursor) || matches(el, DRAG_MARKS) || isSortableItem(el)) return true;
  // A page switches off the panning of touch screens where it follows a pressed pointer itself.
  return listensFor(el, 'press') && !listensFor(el, 'click') && getComputedStyle(el).touchAction === 'none';
}

/** A quick test that spares most elements of a page the closer look.
 * @param {Element} el @param {CSSStyleDeclaration} style @returns {boolean} */
function mayTakeGestures(el, style) {
  const tag = el.localName;
  if (listenedTo.has(el) || tag === 'label' || listenedTo.has(bare(el).parentElement ?? el)) return true;
  if (matches(el, GESTURE_ATTRIBUTE) || GESTURE_CLASS.test(el.getAttribute('class') ?? '')) return true;
  return !TEXT_TAGS.has(tag) && style.overflowY !== 'visible' && isScrollable(el, style);
}

/** What a snapshot says can be done with el, if that is no control by its role.
 * @param {Element} el @returns {string[]} */
function gesturesOf(el) {
  const style = styleOf(el);
  return ownCursor(el, style) || mayTakeGestures(el, style) ? memoized(findGestures, el) : [];
}

/** @param {Element} el @returns {string[]} */
function findGestures(el) {
  const style = styleOf(el);
  const cursor = ownCursor(el, style);
  const isDragged = isDraggable(el, cursor);
  let gestures = buttonGestures(el, cursor);
  const isMarked = () => isMarkedPart(el) || isDelegatingItem(el) || matches(el, ROLELESS_ITEM);
  if (!gestures.length && !isDragged && isMarked()) gestures = ['clickable'];
  if (gestures.length && !isOwnTarget(el, CLICK_CURSOR.test(cursor))) gestures = [];
  if (!gestures.length && standsForHiddenInput(el)) gestures = ['clickable'];
  if (isDragged && !isCollection(el)) gestures.push('draggable');
  if (cursor.endsWith('-resize')) gestures.push('resizer');
  const takesDrops = listensFor(el, 'dragover') || matches(el, '.ui-droppable, .ui-sortable');
  if (takesDrops && !isDragged && !/^(html|body)$/.test(el.localName)) gestures.push('droppable');
  if (isScrollable(el, style)) gestures.push('scrollable');
  if (gestures.join() === 'clickable' && fillsClickableParent(el)) return [];
  if (gestures.length && (el.closest(DRAWN_EDITOR) || ignoresPointer(el, style))) return [];
  return gestures;
}

/** @param {Element} el @param {CSSStyleDeclaration} style @returns {boolean} */
function ignoresPointer(el, style) {
  return style.pointerEvents === 'none' && [...el.children].every((at) => ignoresPointer(at, getComputedStyle(at)));
}

/** Whether el is listed only as a place to scroll, to drop things in or to draw on. What it holds is not its name.
 * @param {Element} el @returns {boolean} */
function isRegion(el) {
  if (el instanceof SVGSVGElement && el.querySelector('g text')) return takesGestures(el);
  const gestures = isControl(el) ? [] : gesturesOf(el);
  return gestures.length > 0 && gestures.every((gesture) => gesture === 'scrollable' || gesture === 'droppable');
}

/** Whether an element with no control's role can be operated all the same.
 * @param {Element} el @returns {boolean} */
function takesGestures(el) {
  return gesturesOf(el).length > 0;
}

/** Whether an element with no control's role answers a click, unlike one that only scrolls or can be dragged.
 * @param {Element} el @returns {boolean} */
function isClickable(el) {
  return gesturesOf(el).some((gesture) => gesture === 'clickable' || gesture === 'double-clickable');
}
