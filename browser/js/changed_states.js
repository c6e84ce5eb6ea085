// Compares the values and states of controls at two moments.

/** The words for each ARIA state when it is true and when it is false. @type {Record<string, [string, string]>} */
const ARIA_STATE_WORDS = {
  'aria-checked': ['checked', 'unchecked'],
  'aria-expanded': ['expanded', 'collapsed'],
  'aria-selected': ['selected', 'not selected'],
  'aria-pressed': ['pressed', 'not pressed'],
  'aria-disabled': ['disabled', 'enabled'],
  'aria-current': ['current', 'not current'],
  'aria-readonly': ['read-only', 'editable'],
  'aria-sort': ['sorted', 'unsorted'],
};
const HAS_ARIA_STATE = [...Object.keys(ARIA_STATE_WORDS), 'aria-valuenow', 'contenteditable']
  .map((attribute) => `[${attribute}]`)
  .join();
const MAX_CHANGED_STATES = 10;

/** A control's value, and its ARIA states, among which the native ones are put.
 * @typedef {{value: string | null, isSecret?: boolean, label?: string | null,
 *   flags: Record<string, string | null>}} ControlState */

/** @type {ControlState} */
const NO_STATE = { value: null, flags: {} };

/** @param {Element} el @returns {string | null} null for an element that holds no value */
function heldValue(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(', ');
  if (el instanceof HTMLInputElement) return el.type === 'checkbox' || el.type === 'radio' ? null : el.value;
  // An editor's hidden field holds only a scrap of its text, which is compared as it is drawn.
  if (el instanceof HTMLTextAreaElement) return drawnEditorOf(el) ? null : el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return String(el.value);
  if (isEditingHost(el)) return el.textContent;
  return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
}

/** This runs for each control before each action, so it needs no layout, and a style only for a text field.
 * @param {Element} el @returns {ControlState} */
function currentState(el) {
  const hasAriaState = matches(el, HAS_ARIA_STATE);
  const isPlain = !hasAriaState && !el.hasAttribute('aria-label');
  if (isPlain && matches(el, 'a, button:enabled:not([readonly], [aria-valuetext])')) return NO_STATE;
  /** @type {ControlState['flags']} */
  const flags = {};
  if (hasAriaState) {
    for (const attribute in ARIA_STATE_WORDS) flags[attribute] = el.getAttribute(attribute);
  }
  if (matches(el, ':disabled')) flags['aria-disabled'] = 'true';
  if (el.localName === 'summary') flags['aria-expanded'] = String(expandedState(el));
  if (el.hasAttribute('readonly')) flags['aria-readonly'] = 'true';
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) {
    flags['aria-checked'] = el.indeterminate ? 'mixed' : String(el.checked);
  }
  // What appears in a field for a new password may be one that the page has made up.
  const isSecret = isConcealed(el) || matches(el, '[autocomplete~=new-password]');
  return { value: heldValue(el), isSecret, label: el.getAttribute('aria-label'), flags };
}

/** @param {string} attribute @param {ControlState} state @returns {string} */
function stateWord(attribute, state) {
  const [on, off] = ARIA_STATE_WORDS[attribute];
  const flag = state.flags[attribute];
  if (!flag || flag === 'false' || flag === 'none') return off;
  return /^(mixed|ascending|descending)$/.test(flag) ? flag : on;
}

/** Quotes two values. Long ones begin shortly before their first difference.
 * @param {string} was @param {string} now @returns {string} */
function valueChange(was, now) {
  let same = 0;
  while (same < was.length && was[same] === now[same]) same++;
  let start = same > 40 ? same - 20 : 0;
  while (start > 0 && /[!-~]/.test(was[start - 1])) start--;
  const excerpt = (/** @type {string} */ value) =>
    JSON.stringify((start ? '…' : '') + clipWords(value.slice(start), 80));
  return `value ${excerpt(was)} -> ${excerpt(now)}`;
}

/** @param {ControlState} was @param {ControlState} now @param {boolean} redact @returns {string[]} */
function stateDifferences(was, now, redact) {
  const differences = [];
  for (const attribute in ARIA_STATE_WORDS) {
    const from = stateWord(attribute, was);
    const to = stateWord(attribute, now);
    if (from !== to) differences.push(`${from} -> ${to}`);
  }
  if (was.value !== now.value) {
    differences.push(redact ? 'value <redacted> changed' : valueChange(was.value ?? '', now.value ?? ''));
  }
  return differences;
}

/** Describes the controls that were there at both moments and differ.
 * @param {Map<Element, ControlState>} before @param {Map<Element, ControlState>} now
 * @returns {{lines: string[], isCut: boolean}} */
function changedStates(before, now) {
  // A page may spread a secret over other fields, as it does with the digits of a code.
  const redactAll = [...now].some(([el, state]) => secretFields.has(el) && before.get(el)?.value !== state.value);
  const changed = [];
  for (const [el, state] of now) {
    const was = before.get(el);
    if (!was || was === state) continue;
    const redact = redactAll || was.isSecret === true || state.isSecret === true;
    const differences = stateDifferences(was, state, redact);
    // An icon button tells its state by its label, as with Play and Pause.
    if (was.label && state.label && withoutNumbers(was.label) !== withoutNumbers(state.label)) {
      differences.push(valueChange(was.label, state.label).replace(/^value/, 'name'));
    }
    if (differences.length) changed.push({ el, differences });
  }
  const lines = changed
    .slice(0, MAX_CHANGED_STATES)
    .map(({ el, differences }) => `${stateSubject(el, now)}: ${differences.join(', ')}`);
  return { lines, isCut: changed.length > lines.length };
}

/** Names a control, with the text around it if it has no name or shares it with its like.
 * @param {Element} el @param {Map<Element, ControlState>} controls @returns {string} */
function stateSubject(el, controls) {
  const name = printedName(el);
  const alike = [...controls.keys()].filter((other) => bare(other).localName === el.localName);
  const at = alike.indexOf(el);
  const twins = alike.slice(Math.max(0, at - 3), at + 4).filter((other) => other !== el && printedName(other) === name);
  const context = name && !twins.length ? '' : contextOf(el, twins);
  const subject = `${printedRole(el)} ${JSON.stringify(clip(name, 60))}`;
  return context ? `${subject} context=${JSON.stringify(clip(context, 40))}` : subject;
}
