// A person's clicks and drags.

/** How far the pointer may slip during a click, in pixels. */
const CLICK_SLIP = 8;

/** The latest press, until a key follows it. selected is the text that was selected before it.
 * @type {{el: Element, x: number, y: number, selected?: string, step?: PersonStep, isDragging?: boolean} | null} */
let latestPress = null;

/** @param {Element} el @param {MouseEvent} event @returns {boolean} */
function isUnderPointer(el, { clientX: x, clientY: y }) {
  const box = el.getBoundingClientRect();
  return x >= box.left - 1 && x <= box.right + 1 && y >= box.top - 1 && y <= box.bottom + 1;
}

/** The control that a press on hit works, or else hit itself.
 * @param {Element} hit @param {MouseEvent} event @returns {Element} */
function pressedElement(hit, event) {
  if (hit instanceof HTMLElement && hit.isContentEditable) return fieldOf(hit);
  const control = flatClosest(hit, (at) => isControl(at) || at instanceof HTMLLabelElement);
  // A menu may hang out of the control that holds it.
  if (control && (isUnderPointer(control, event) || matches(control, 'a,select'))) return control;
  return hit.closest('svg') && !hit.id ? (hit.closest('svg') ?? hit) : hit;
}

/** @param {Element} el @param {MouseEvent} event @returns {Point} */
function positionIn(el, event) {
  const box = el.getBoundingClientRect();
  return { x: Math.round(event.clientX - box.left), y: Math.round(event.clientY - box.top) };
}

/** @param {Element} el @param {MouseEvent} event @returns {boolean} */
function isOnScrollbar(el, event) {
  if (el === document.documentElement) return event.clientX >= el.clientWidth || event.clientY >= innerHeight - 16;
  const { x, y } = positionIn(el, event);
  const overflows = el.scrollHeight > el.clientHeight || el.scrollWidth > el.clientWidth;
  const scrolls = overflows && /auto|scroll/.test(getComputedStyle(el).overflow) && isUnderPointer(el, event);
  return scrolls && el.clientWidth > 0 && (x > el.clientLeft + el.clientWidth || y > el.clientTop + el.clientHeight);
}

/** @param {MouseEvent | KeyboardEvent} event @returns {string[]} */
function heldModifiers(event) {
  return ['Control', 'Alt', 'Meta', 'Shift'].filter((name) => event.getModifierState(name));
}

/** @param {Element} el @param {MouseEvent} event @returns {Omit<PersonStep, 'id'>} */
function clickOn(el, event) {
  if (el === document.documentElement && self === top) {
    return { el, tool: 'click_at', args: { x: event.clientX, y: event.clientY }, tentative: true };
  }
  /** @type {Record<string, unknown>} */
  const args = { target: targetFor(el) };
  if (event.button > 0) args.button = event.button === 1 ? 'middle' : 'right';
  if (heldModifiers(event).length) args.modifiers = heldModifiers(event);
  // The middle of a backdrop or a panel may be one of its controls.
  const isBackground = !isControl(el) && !(el instanceof HTMLLabelElement) && deepElements(el).some(isControl);
  // So may that of a component whose inside is closed to scripts.
  const mayBeClosed = el.localName.includes('-') && !el.shadowRoot && !el.hasChildNodes();
  if (isBackground || mayBeClosed || matches(el, 'canvas,input[type=image]')) args.position = positionIn(el, event);
  return { el, tool: 'click', args, tentative: isBackground && getComputedStyle(el).cursor !== 'pointer' };
}

/** @param {PointerEvent} event @param {Element} hit */
function onPersonPress(event, hit) {
  notePasswordFields();
  confirmTypedText();
  latestKey = null;
  latestPress = null;
  if (event.button > 2) return;
  if (isOnScrollbar(hit, event)) {
    onPersonScroll(event, hit);
    return;
  }
  const el = pressedElement(hit, event);
  latestPress = { el, x: event.clientX, y: event.clientY, selected: String(getSelection()) };
  const isInUse = personSteps.at(-1)?.el === el && flatContains(el, focusedElement());
  const onlyMovesCaret = isInUse && isTypedInto(el) && roleOf(el) !== 'combobox';
  if (onlyMovesCaret || isDisabled(el)) return;
  withdrawTabs();
  const openers = hoverOpenersOf(el);
  addScrollingTo(openers[0] ?? el);
  for (const opener of openers) {
    // The name of what holds a menu has the menu's text in it only while that is open.
    const target = flatContains(opener, el) ? durableSelector(numberOf(opener), false) : targetFor(opener);
    addStep({ el: opener, tool: 'hover', args: { target } });
  }
  if (!(el instanceof HTMLSelectElement)) latestPress.step = addStep(clickOn(el, event));
}

/** @param {PointerEvent} event @param {Element} hit */
function onPersonRelease(event, hit) {
  if (!latestPress?.step) return;
  const { el, x, y, selected, step } = latestPress;
  const hasMoved = Math.hypot(event.clientX - x, event.clientY - y) > CLICK_SLIP;
  const isStillClick = isPressable(el) && flatContains(el, hit) && isUnderPointer(el, event);
  if (!hasMoved || isStillClick || isTypedInto(el) || step.tool === 'type_text') {
    // The click's effects begin only now.
    amendStep(step, {});
    return;
  }
  withdrawStep(step);
  const selection = String(getSelection());
  const hasSelectedText = selection !== '' && selection !== selected;
  if (!hasSelectedText || invitesDrag(el)) reportGap(`a drag on ${mention(el)}`);
}

/** Whether a drag on el is meant to do more than select the text that it passes.
 * @param {Element} el @returns {boolean} */
function invitesDrag(el) {
  return matches(el, 'canvas, [role=slider]') || /grab|move|resize/.test(getComputedStyle(el).cursor);
}

/** Enter or Space on a control clicks it. A click names the control, and so does not depend on the focus.
 * @param {PointerEvent} event @param {Element} el */
function onPersonClick(event, el) {
  noteChooserOf(el);
  const step = latestKey?.step;
  if (event.detail > 0 || !step || step.el !== el || step.tool !== 'press_key' || fieldKind(el)) return;
  if (step.args.key !== 'Enter' && step.args.key !== 'Space') return;
  withdrawStep(step);
  withdrawTabs();
  latestPress = { el, x: 0, y: 0, step: addStep({ el, tool: 'click', args: { target: targetFor(el) } }) };
  latestKey = null;
}

/** @param {MouseEvent} _ @param {Element} el */
function onPersonDoubleClick(_, el) {
  // The single clicks on these are no steps of their own.
  if (matches(el, 'select option,input[readonly],textarea[readonly]')) {
    addStep({ el, tool: 'click', args: { target: targetFor(el), clickCount: 2 } });
    return;
  }
  const [first, second] = personSteps.slice(-2);
  if (first?.tool !== 'click' || second?.tool !== 'click' || first.el !== second.el) return;
  withdrawStep(second);
  amendStep(first, { args: { ...first.args, clickCount: 2 }, tentative: false });
}

/** The browser's own menu is no part of the page. @param {Event} event */
function onPersonMenu(event) {
  const step = latestPress?.step;
  setTimeout(() => {
    if (!event.defaultPrevented && step?.args.button === 'right') withdrawStep(step);
  });
}

/** @param {DragEvent} _ @param {Element} el */
function onPersonDragStart(_, el) {
  if (!latestPress) return;
  withdrawStep(latestPress.step);
  latestPress.isDragging = true;
  latestPress.el = el;
  // Lists move the element while it is dragged, so it is named now.
  latestPress.step = { id: '', el, tool: 'drag', args: { target: targetFor(el) } };
}

/** @param {DragEvent} event @param {Element} el */
function onPersonDrop(event, el) {
  const source = latestPress?.isDragging ? latestPress.step : undefined;
  latestPress = null;
  if (!source) {
    reportGap(`something from outside this frame that was dropped on ${mention(el)}`);
  } else if (flatContains(source.el, el)) {
    reportGap(`a drag of ${mention(source.el)} within its list`);
  } else {
    const args = { ...source.args, toTarget: targetFor(el), targetPosition: positionIn(el, event) };
    addStep({ el, tool: 'drag', args });
  }
}

function onPersonDragEnd() {
  if (latestPress?.isDragging) reportGap(`a drag of ${mention(latestPress.el)} that was not dropped in its frame`);
  latestPress = null;
}
