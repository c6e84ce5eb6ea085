// Says which control a click or a key would work, so that the user can be asked first.

/** `frame` is set instead if the input goes on to a child frame, and `point` is then in that frame's viewport.
 * @typedef {{node?: number, role?: string, name?: string, label?: string, icons?: string[], context?: string,
 *   prompt?: string, action?: string, navigates?: boolean, frame?: string, point?: Point}} Pressed */

const DIALOG_BOX = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';

/** @param {Point} point @returns {Pressed} */
function pressedAt(point) {
  const hit = elementUnder(point);
  if (!hit) return {};
  if (frameIds.has(hit)) {
    const corner = fromChildFrame(numberOf(hit), { x: 0, y: 0, width: 1, height: 1 }, false);
    const inner = { x: (point.x - corner.x) / corner.width, y: (point.y - corner.y) / corner.height };
    return { frame: frameIds.get(hit), point: inner };
  }
  // Text that is slotted into a component's control is reported as the component.
  const from = soleControl(hit) ?? hit;
  const control = flatClosest(from, (at) => isControl(at) || at instanceof HTMLLabelElement);
  const part = flatClosest(from, (at) => at === control || isClickable(at)) ?? from;
  if (part instanceof HTMLLabelElement) return describePressed(part.control ?? part);
  if (part === control) return describePressed(control);
  const pressed = describePressed(innerControl(part) ?? part);
  if (!control || !/^(button|link|menuitem|option)$/.test(roleOf(control))) return pressed;
  // The click goes on to the control around the part, so both names count.
  const outer = describePressed(control);
  return { ...outer, node: pressed.node, label: pressed.name, icons: [outer.icons ?? [], pressed.icons ?? []].flat() };
}

/** @param {string} key Enter or a space @param {boolean} modified @returns {Pressed} */
function pressedByKey(key, modified) {
  const focused = focusedElement();
  if (!focused || focused === document.body) return {};
  if (frameIds.has(focused)) return { frame: frameIds.get(focused) };
  if (fieldKind(focused)) return key === 'Enter' ? pressedFromField(numberOf(focused), modified) : {};
  const el = referencedBy(focused, 'aria-activedescendant')[0] ?? focused;
  return key === 'Enter' || roleOf(el) !== 'link' ? describePressed(el) : {};
}

/** What Enter in a field would work. In a field of several lines it only breaks the line, unless it is meant to send.
 * @param {number} number @param {boolean} meantToSend @returns {Pressed} */
function pressedFromField(number, meantToSend) {
  const field = fieldAt(number);
  if (/^(textarea|editor)$/.test(fieldKind(field)) && !meantToSend) return {};
  const owner = /** @type {HTMLInputElement} */ (field).form;
  const form = owner ?? flatClosest(field, (at) => at instanceof HTMLFormElement);
  const button = (form && defaultButton(form)) ?? buttonBeside(field);
  if (button) return describePressed(button);
  return form ? { node: numberOf(form), role: 'form', name: nameOf(form), action: actionOf(form) } : {};
}

/** @param {Element} form @returns {Element | undefined} */
function defaultButton(form) {
  return deepElements(document).find(
    (el) =>
      (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) &&
      el.form === form &&
      /^(submit|image)$/.test(el.type),
  );
}

/** The button that a script most likely works for Enter, as in a chat: the last of a few that follow the field.
 * @param {Element} field @returns {Element | undefined} */
function buttonBeside(field) {
  if (!takesText(field) || roleOf(field) === 'searchbox') return undefined;
  let box = flatParent(field);
  for (let depth = 0; box && depth < 3; depth++) {
    const controls = deepElements(box).filter((el) => isControl(el) && isVisible(el));
    if (controls.length > 5 || controls.some((el) => el !== field && takesText(el))) return undefined;
    const button = controls.slice(controls.indexOf(field) + 1).findLast((el) => roleOf(el) === 'button');
    if (button) return button;
    box = flatParent(box);
  }
  return undefined;
}

/** @param {Element} form @returns {string} */
function actionOf(form) {
  return clip(Element.prototype.getAttribute.call(form, 'action') ?? '', 500);
}

/** @param {Element} el @returns {Pressed} */
function describePressed(el) {
  if (fieldKind(el)) return { node: numberOf(el), role: 'field' };
  const name = printedName(el);
  const dialog = flatClosest(el, (at) => matches(at, DIALOG_BOX));
  const { form, type } = /** @type {HTMLButtonElement} */ (el);
  const leadsAway = matches(el, 'a[href]:not([href^="#"], [href^="javascript:"], [data-method], [data-turbo-method])');
  return {
    node: numberOf(el),
    role: roleOf(el),
    name,
    label: clip(squeeze(flatText(el, 120)), 120),
    icons: /\p{L}{2}/u.test(name) ? [] : [...partsOf(el).flatMap(iconClues), ...attributeClues(el, ID_ATTRIBUTES)],
    context: contextOf(el, []),
    prompt: dialog ? clip(squeeze(flatText(dialog, 400, isControl)), 400) : '',
    action: form && /^(submit|image)$/.test(type) ? (el.getAttribute('formaction') ?? actionOf(form)) : '',
    navigates: leadsAway && roleOf(el) === 'link',
  };
}
