// What kind of field an element is, what it holds, and the few changes that no real input can make.

/** @param {Element} el @returns {string} */
function fieldKind(el) {
  if (el instanceof HTMLSelectElement) return 'select';
  if (drawnEditorOf(el)) return el.closest(DRAWN_EDITOR) ? 'editor' : 'terminal';
  if (el instanceof HTMLTextAreaElement) return 'textarea';
  if (el instanceof HTMLInputElement) {
    if (/^(checkbox|radio|file|range|color)$/.test(el.type)) return el.type;
    if (/^(date|time|datetime-local|month|week)$/.test(el.type)) return 'date';
    return /^(button|submit|reset|image|hidden)$/.test(el.type) ? '' : 'text';
  }
  if (el instanceof HTMLElement && (el.isContentEditable || matches(el, '.cm-content'))) return 'editor';
  const role = roleOf(el);
  if (CHECKABLE_ROLES.has(role)) return role.endsWith('radio') ? 'radio' : 'checkbox';
  if (role === 'listbox' || role === 'radiogroup') return 'list';
  return role === 'combobox' || el.getAttribute('aria-haspopup') === 'listbox' ? 'combobox' : '';
}

/** The field that el stands for: itself, its label's control, or the one that it wraps.
 * @param {Element} el @returns {Element} */
function fieldOf(el) {
  if (el instanceof HTMLElement && el.isContentEditable) return flatClosest(el, isEditingHost) ?? el;
  const editorField = editorFieldOf(el);
  if (editorField) return editorField;
  const kind = fieldKind(el);
  if (kind && kind !== 'combobox') return replacementOf(el) ?? el;
  const label = isControl(el) ? null : flatClosest(el, (at) => at instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement && label.control && !flatContains(label.control, el)) {
    return fieldOf(label.control);
  }
  const inner = deepElements(el).filter(
    (at) =>
      fieldKind(at) &&
      (fieldKind(at) !== 'editor' || isEditingHost(at)) &&
      isVisible(standIn(at)) &&
      at.getAttribute('aria-hidden') !== 'true',
  );
  const combobox = inner.filter((at) => roleOf(at) === 'combobox');
  if (combobox.length === 1 && (el.shadowRoot || inner.length <= 2)) return combobox[0];
  if (el.shadowRoot && inner.length && fieldKind(inner[0]) === 'list') return inner[0];
  const isOneRow = inner.length > 1 && inner.every(isCodeBox) && rowOfBox(inner[0])?.contains(inner.at(-1) ?? null);
  return inner.length === 1 || isOneRow ? inner[0] : el;
}

/** @param {Element} el @returns {string} */
function valueOf(el) {
  const drawn = drawnEditorOf(el);
  if (drawn) return drawnText(drawn);
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLElement && el.isContentEditable) return editorText(el);
  return (
    el.getAttribute('aria-valuetext') ??
    el.getAttribute('aria-valuenow') ??
    squeeze(flatText(el, 500, (at) => roleOf(at) === 'listbox'))
  );
}

/** What tells each inspected field from the others, by its number. It is '' if nothing does.
 * @type {Map<number, string>} */
const fieldSignatures = new Map();

/** @param {Element} el @returns {string} */
function signatureOf(el) {
  const choice = checkedState(el) === null ? '' : el.getAttribute('value');
  return JSON.stringify([
    fieldKind(el),
    el.getAttribute('name') ?? el.getAttribute('id') ?? printedName(el),
    choice,
    leadingTexts(markedRowOf(el), el, 1),
  ]);
}

/** A field's signature, or '' if another has the same. That one would pass for its successor.
 * @param {Element} el @returns {string} */
function uniqueSignatureOf(el) {
  const signature = signatureOf(el);
  // This runs for each field that is typed into, so it searches once, and the cheap tests come first.
  if (fieldSignatures.get(numberOf(el)) === signature) return signature;
  const name = el.getAttribute('name') ?? el.getAttribute('id');
  const peers = el.getRootNode() === document ? document.getElementsByTagName(el.localName) : deepElements(document);
  const isTwin = (/** @type {Element} */ other) =>
    other !== el &&
    (other.getAttribute('name') ?? other.getAttribute('id')) === name &&
    fieldKind(other) &&
    signatureOf(other) === signature;
  return fieldKind(el) && [...peers].some(isTwin) ? '' : signature;
}

/** The one field that the page has drawn in place of the one with that number, if that is gone.
 * @param {number} number @returns {Element | null} */
function successorOf(number) {
  const signature = fieldSignatures.get(number);
  const gone = signature && !elementsByNumber.get(number)?.deref()?.isConnected;
  const successors = gone ? deepElements(document).filter((el) => fieldKind(el) && signatureOf(el) === signature) : [];
  return successors.length === 1 ? successors[0] : null;
}

/** @param {number} number @returns {Element} */
function fieldAt(number) {
  return successorOf(number) ?? elementAt(number);
}

/** @param {Element} el @returns {boolean} */
function isReadOnly(el) {
  if (matches(el, '.cm-content[contenteditable=false]')) return true;
  return /** @type {HTMLInputElement} */ (el).readOnly === true || el.getAttribute('aria-readonly') === 'true';
}

/** @param {number} number */
function inspectField(number) {
  const target = fieldAt(number);
  const el = fieldOf(target);
  if (fieldSignatures.size > 1000) fieldSignatures.clear();
  fieldSignatures.set(numberOf(el), uniqueSignatureOf(el));
  const input = /** @type {HTMLInputElement} */ (el);
  const picker = pickerOf(el);
  return {
    node: numberOf(el),
    mention: mention(el),
    kind: fieldKind(el),
    type: el instanceof HTMLInputElement ? el.type : '',
    choices: roleOf(el) === 'combobox' && !el.hasAttribute('list') && !(el instanceof HTMLSelectElement),
    picker: picker ? numberOf(picker) : 0,
    readOnly: isReadOnly(el),
    multiple: input.multiple === true || el.getAttribute('aria-multiselectable') === 'true',
    concealed: isConcealed(el),
    checked: checkedState(el) === true,
    mixed: isMixed(el),
    disabled: isDisabled(el),
    drawn: drawnEditorOf(el) !== null,
    code: isCodeField(el),
    appleKeys: navigator.platform.startsWith('Mac'),
    boxes: boxRowOf(el, target),
    partlyShown: isPartlyShown(el),
    keysLostTo: keyGuard?.field === el ? keyGuard.lostTo : '',
    keysSpilledTo: keyGuard?.field === el ? keyGuard.spilledTo : '',
    value: valueOf(el),
    badInput: el instanceof HTMLInputElement && el.validity.badInput,
    selected: el instanceof HTMLSelectElement ? [...el.selectedOptions].map(describeOption) : null,
  };
}

/** @param {Element} el */
function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The value as this input would hold it, found on a detached copy. `steps` counts arrow presses on a range.
 * @param {number} number @param {string} value @returns {{value: string, steps: number}} */
function previewValue(number, value) {
  const input = /** @type {HTMLInputElement} */ (elementAt(number));
  const copy = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step', 'value']) {
    if (input.hasAttribute(name)) copy.setAttribute(name, input.getAttribute(name) ?? '');
  }
  copy.value = value;
  const steps = Math.round((copy.valueAsNumber - input.valueAsNumber) / Number(input.step || 1));
  return { value: copy.value, steps: input.type === 'range' && Number.isFinite(steps) ? steps : 0 };
}

/** Sets a value by script, unless keys have done it. A page that saves each change may have removed the input by then.
 * @param {number} number @param {string} value */
function assignValue(number, value) {
  // The key guard keeps a removed input from being collected.
  const known = successorOf(number) ?? elementsByNumber.get(number)?.deref() ?? elementAt(number);
  const input = /** @type {HTMLInputElement} */ (known);
  if (input.value === value && !input.validity.badInput) return;
  if (!input.isConnected) {
    const held = isConcealed(input) ? 'another value' : JSON.stringify(input.value);
    throw new Refusal(
      'value_mismatch',
      `${mention(input)} left the page while it held ${held}, which the page may have taken. Take a snapshot`,
    );
  }
  input.value = value;
  announceChange(input);
}
