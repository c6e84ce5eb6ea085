// Finds and describes the controls that a snapshot lists.

/**
 * @typedef {{node: number, role?: string, name?: string, state?: string, context?: string, row?: string,
 *   hint?: string, href?: string, frame?: string, box?: Box}} Control
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

/** The commonest controls, whose lines can say no more than that they are disabled or take a gesture. */
const STATELESS_CONTROL =
  ':is(a[href], button):not([role], [contenteditable], ' +
  '[aria-checked], [aria-expanded], [aria-selected], [aria-pressed])';

/** What a person clicks to work el: el itself, or what is drawn in place of a hidden field.
 * @param {Element} el @returns {Element} */
function standIn(el) {
  // Tom Select moves its input off the page while it shows a choice.
  if (el instanceof HTMLInputElement && el.role === 'combobox' && isOffPage(el)) return flatParent(el) ?? el;
  if (!(el instanceof HTMLInputElement) || !/^(checkbox|radio)$/.test(el.type)) return drawnEditorOf(el) ?? el;
  const box = el.getBoundingClientRect();
  if (isVisible(el) && box.width > 2 && box.height > 2 && box.right + scrollX > 0) return el;
  return labelsOf(el).find(isVisible) ?? el;
}

/** @param {Element} el @returns {boolean} */
function isListed(el) {
  if (!isControl(el) && !takesGestures(el)) return false;
  const surface = standIn(el);
  return isVisible(surface) && !isBackstage(el) && !isOutOfReach(surface);
}

/** Listed elements and frame owners under the roots, in document order.
 * @param {Element[]} roots @returns {Generator<Element>} */
function* controlsUnder(roots) {
  const stack = roots.toReversed();
  const seen = new Set();
  for (let el = stack.pop(); el; el = stack.pop()) {
    if (seen.has(el)) continue;
    if (roots.length > 1) seen.add(el);
    const tag = el.localName;
    if (!isRendered(el) && tag !== 'input') continue;
    if (frameIds.has(el) ? isVisible(el) : isListed(el)) yield el;
    if (tag === 'slot') {
      const slotted = flatChildren(el).filter((child) => child instanceof Element);
      stack.push(...slotted.reverse());
    } else if (tag !== 'select') {
      // Text nodes are passed over, since each one that a script touches costs a wrapper.
      const parent = bare(el);
      const last = (parent.shadowRoot ?? parent).lastElementChild;
      for (let child = last; child; child = bare(child).previousElementSibling) stack.push(child);
    }
  }
}

/** @param {HTMLSelectElement} select @returns {string[]} */
function selectState(select) {
  const selected = [...select.selectedOptions];
  const options = [...select.options];
  const shown = options
    .slice(0, 20)
    .map((option) => ({ value: clip(option.value, 120), label: clip(squeeze(option.label), 80) }));
  return [
    `selected=${JSON.stringify(selected.slice(0, 20).map((option) => clip(option.value, 120)))}`,
    selected.length > 20 ? `selectedShown=20/${selected.length}` : '',
    `options=${JSON.stringify(shown)}`,
    options.length > 20 ? `optionsShown=20/${options.length}` : '',
  ];
}

/** @param {Element} el @returns {string} */
function valueState(el) {
  if (el instanceof HTMLSelectElement) return selectState(el).filter(Boolean).join(' ');
  if (el instanceof HTMLInputElement && /^(checkbox|radio|file|button|submit|reset|image)$/.test(el.type)) return '';
  const role = roleOf(el);
  if (!(el instanceof HTMLInputElement) && !TEXT_ROLES.has(role) && role !== 'slider') return '';
  const value = valueOf(el);
  if (isConcealed(el)) return value ? 'value=<redacted>' : '';
  return `value=${JSON.stringify(clip(value, 120))}`;
}

/** @param {Element} el @returns {string} what the datalist of an input offers */
function suggestionState(el) {
  const options = el instanceof HTMLInputElement ? [...(el.list?.options ?? [])] : [];
  if (!options.length) return '';
  const shown = `suggestions=${JSON.stringify(options.slice(0, 20).map((option) => clip(option.value, 80)))}`;
  return options.length > 20 ? `${shown} suggestionsShown=20/${options.length}` : shown;
}

/** @param {Element} el @returns {string} */
function stateOf(el) {
  if (matches(el, STATELESS_CONTROL) && !isDisabled(el)) return controlGestures(el).join(' ');
  const box = el instanceof HTMLLabelElement ? (el.control ?? el) : el;
  /** @param {boolean | null} state @param {string} on */
  const either = (state, on, off = '') => {
    if (state === null) return '';
    return state ? on : off;
  };
  return [
    el instanceof HTMLInputElement ? `type=${el.type}` : '',
    either(isDisabled(el), 'disabled'),
    isMixed(box) ? 'mixed' : either(checkedState(box), 'checked', 'unchecked'),
    either(expandedState(el), 'expanded', 'collapsed'),
    either(ariaFlag(el, 'aria-selected'), 'selected'),
    el.ariaPressed === 'mixed' ? 'pressed=mixed' : either(ariaFlag(el, 'aria-pressed'), 'pressed'),
    el instanceof HTMLMediaElement ? either(el.paused, 'paused', 'playing') : '',
    valueState(el),
    suggestionState(el),
    ...(isControl(el) ? controlGestures(el) : gesturesOf(el)),
  ]
    .filter(Boolean)
    .join(' ');
}

/** @param {Element} el @returns {string} */
function hrefOf(el) {
  if (el instanceof HTMLAnchorElement || el instanceof HTMLAreaElement) return clip(el.href, 300);
  return el instanceof SVGAElement ? clip(URL.parse(el.href.baseVal, el.baseURI)?.href ?? '', 300) : '';
}

/** @param {Element} el @returns {Control} */
function describe(el) {
  const frame = frameIds.get(el);
  if (frame) return { node: numberOf(el), frame };
  // This records the element's place, so that a later click can tell that it has not moved.
  restingFor(el);
  return { node: numberOf(el), role: printedRole(el), name: printedName(el), state: stateOf(el), href: hrefOf(el) };
}

/** @param {Element[]} elements @returns {Control[]} */
function describeAll(elements) {
  const entries = elements.map((el) => ({ el, control: describe(el) }));
  return withContext(entries, entries);
}
