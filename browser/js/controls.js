// Finds and describes the controls that a snapshot lists.

/**
 * @typedef {{node: number, role?: string, name?: string, state?: string, context?: string, row?: string,
 *   href?: string, frame?: string, box?: Box}} Control
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

/** @param {Element} el @returns {boolean} */
function startsPointerCursor(el) {
  if (getComputedStyle(el).cursor !== 'pointer') return false;
  const parent = flatParent(el);
  return !parent || isCollection(parent) || getComputedStyle(parent).cursor !== 'pointer';
}

/** @param {Element} el @returns {boolean} */
function isCollection(el) {
  return /^(html|body|ul|ol|table|tbody|form)$/.test(el.localName);
}

/** Whether an element with no control's role still takes clicks.
 * @param {Element} el @returns {boolean} */
function isClickable(el) {
  const pointer = startsPointerCursor(el);
  if (!pointer && !listenedTo.has(el) && !el.hasAttribute('onclick')) return false;
  if (isCollection(el) || el.closest(DRAWN_EDITOR) || flatClosest(flatParent(el), (at) => PRESSABLE_ROLES.has(roleOf(at)))) return false;
  const label = flatClosest(el, (at) => at instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement && (label.control ? !label.control.matches('[type=file]') : !pointer)) return false;
  let size = 0;
  /** @param {Node} node @returns {boolean} */
  const holdsControl = (node) => flatChildren(node).some((child) => child instanceof Element && ++size &&
    ((isControl(child) && isRendered(child)) || holdsControl(child)));
  if (!holdsControl(el)) return pointer || size < 30;
  // Around other controls a listener is mostly delegation; a card shows a pointer and has text of its own.
  return (pointer || el.hasAttribute('onclick')) && flatText(el, 1, isControl) !== '' && !el.shadowRoot;
}

/** What a person clicks to work el: el itself, or what is drawn in place of a hidden field.
 * @param {Element} el @returns {Element} */
function standIn(el) {
  if (!(el instanceof HTMLInputElement) || !/^(checkbox|radio)$/.test(el.type)) return drawnEditorOf(el) ?? el;
  const box = el.getBoundingClientRect();
  if (isVisible(el) && box.width > 2 && box.height > 2 && box.right + scrollX > 0) return el;
  return labelsOf(el).find(isVisible) ?? el;
}

/** @param {Element} el @returns {boolean} */
function isListed(el) {
  // Widgets keep such inputs only to take part in a form.
  return (isControl(el) || isClickable(el)) && isVisible(standIn(el)) &&
    !el.matches(':is(input, textarea)[aria-hidden=true][tabindex="-1"]') && !replacementOf(el);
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
      stack.push(...flatChildren(el).filter((child) => child instanceof Element).reverse());
    } else if (tag !== 'select') {
      // Text nodes are passed over, since each one that a script touches costs a wrapper.
      for (let child = (el.shadowRoot ?? el).lastElementChild; child; child = child.previousElementSibling) stack.push(child);
    }
  }
}

/** @param {HTMLSelectElement} select @returns {string[]} */
function selectState(select) {
  const selected = [...select.selectedOptions];
  const options = [...select.options];
  const shown = options.slice(0, 20).map((option) => ({ value: clip(option.value, 120), label: clip(squeeze(option.label), 80) }));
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

/** @param {Element} el @returns {string} */
function stateOf(el) {
  const either = (/** @type {boolean | null} */ state, /** @type {string} */ on, off = '') => (state === null ? '' : state ? on : off);
  return [
    el instanceof HTMLInputElement ? `type=${el.type}` : '',
    either(isDisabled(el), 'disabled'),
    either(checkedState(el), 'checked', 'unchecked'),
    either(expandedState(el), 'expanded', 'collapsed'),
    either(ariaFlag(el, 'aria-selected'), 'selected'),
    either(ariaFlag(el, 'aria-pressed'), 'pressed'),
    valueState(el),
    either(!isControl(el), 'clickable'),
  ].filter(Boolean).join(' ');
}

/** @param {Element} el @returns {string} */
function hrefOf(el) {
  return el instanceof HTMLAnchorElement ? clip(el.href, 300) : '';
}

/** @param {Element} el @returns {(at: Element) => boolean} */
function isNoContextFor(el) {
  return (at) => at === el || (isControl(at) && roleOf(at) !== 'link');
}

/** The text that tells el from its twins: its row's, else what stands just before it.
 * @param {Element} el @param {Element[]} twins @returns {string} */
function contextOf(el, twins) {
  const skip = isNoContextFor(el);
  const isOwn = (/** @type {Element} */ at) => at.localName !== 'body' && !twins.some((twin) => flatContains(at, twin));
  const row = flatClosest(el, (at) => at.matches('tr,[role=row]'));
  let top = row && isOwn(row) ? row : el;
  let text = top === el ? '' : flatText(top, 80, skip);
  for (let at = flatParent(top); !text && at && isOwn(at) && at.childElementCount < 30; at = flatParent(at)) {
    top = at;
    text = flatText(at, 80, skip);
  }
  let before = top.previousSibling;
  for (let steps = 0; !text && before && steps < 4; steps++, before = before.previousSibling) {
    if (before instanceof Text) text = before.data.trim();
    else if (before instanceof Element && isRendered(before) && !skip(before)) {
      // What holds controls of its own is their text.
      if (before.querySelector('input, select, textarea, button, [contenteditable]')) break;
      text = flatText(before, 80, skip);
    }
  }
  return clip(squeeze(text), 80);
}

/** The first text of el's row. It stays while prices tick, and changes when a virtual list reuses the row.
 * @param {Element} el @returns {string} */
function rowKey(el) {
  const skip = isNoContextFor(el);
  const row = flatClosest(flatParent(el), (at) => at.matches('tr,li,[role=row],[role=listitem],[data-index],[aria-rowindex]'));
  return row ? clip(flatText(row, 1, skip).split('\n')[0], 80) : '';
}

/** @param {Element} el @returns {Control} */
function describe(el) {
  const frame = frameIds.get(el);
  if (frame) return { node: numberOf(el), frame };
  restingFor(el);
  return { node: numberOf(el), role: printedRole(el), name: printedName(el), state: stateOf(el), href: hrefOf(el) };
}

/** @typedef {{el: Element, control: Control}} Entry */

/** Adds context to the entries that are nameless or share a name with a different control.
 * @param {Entry[]} wanted @param {Entry[]} among @returns {Control[]} */
function withContext(wanted, among) {
  const byName = Map.groupBy(among, ({ control }) => `${control.role} ${control.name}`);
  const chosen = new Set(wanted);
  for (const group of byName.values()) {
    const first = group[0].control;
    const alike = group.length === 1 || (first.href && group.every(({ control }) => control.href === first.href));
    if (first.frame || (first.name && alike)) continue;
    group.forEach((entry, i) => {
      if (!chosen.has(entry)) return;
      entry.control.context = contextOf(entry.el, [group[i - 1], group[i + 1]].flatMap((twin) => twin?.el ?? []));
      entry.control.row = rowKey(entry.el);
    });
  }
  return wanted.map(({ control }) => control);
}

/** @param {Element[]} elements @returns {Control[]} */
function describeAll(elements) {
  const entries = elements.map((el) => ({ el, control: describe(el) }));
  return withContext(entries, entries);
}

/** @param {number} number @returns {Control} */
function identify(number) {
  const el = elementAt(number);
  return { ...describe(el), row: rowKey(el) };
}

/** The row that each element was in when its ref was last confirmed. @type {WeakMap<Element, string>} */
const confirmedRows = new WeakMap();

/** @param {number} number @param {[string, string][]} names each role and name that the element may have
 * @param {string} row the row that it must be in, or '' for any */
function refuseIfReused(number, names, row) {
  const el = elementAt(number);
  restingFor(el);
  confirmedRows.set(el, rowKey(el));
  // What Go holds has been through UTF-8.
  const [role, name, rowNow] = [printedRole(el), printedName(el), confirmedRows.get(el) ?? ''].map((text) => text.toWellFormed());
  if (!names.some((known) => known[0] === role && known[1] === name) || (row && row !== rowNow)) {
    throw new Refusal('reused', 'the page has reused the element');
  }
}

/** What an action has made of its target. In another row it is another thing, which the ref must not come to mean.
 * @param {number} number @returns {Control | null} */
function actedOn(number) {
  const el = elementsByNumber.get(number)?.deref();
  return el?.isConnected && confirmedRows.get(el) === rowKey(el) ? describe(el) : null;
}
