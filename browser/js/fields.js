// What kind of field an element is, what it holds, and the few changes that no real input can make.

/** @param {Element} el @returns {string} */
function fieldKind(el) {
  if (el instanceof HTMLSelectElement) return 'select';
  if (el instanceof HTMLTextAreaElement) return 'textarea';
  if (el instanceof HTMLInputElement) {
    if (/^(checkbox|radio|file|range|color)$/.test(el.type)) return el.type;
    if (/^(date|time|datetime-local|month|week)$/.test(el.type)) return 'date';
    return /^(button|submit|reset|image|hidden)$/.test(el.type) ? '' : 'text';
  }
  if (el instanceof HTMLElement && el.isContentEditable) return 'editor';
  const role = roleOf(el);
  if (CHECKABLE_ROLES.has(role)) return role.endsWith('radio') ? 'radio' : 'checkbox';
  if (role === 'listbox' || role === 'radiogroup') return 'list';
  return role === 'combobox' || el.getAttribute('aria-haspopup') === 'listbox' ? 'combobox' : '';
}

/** The field that el stands for: itself, its label's control, or the one that it wraps.
 * @param {Element} el @returns {Element} */
function fieldOf(el) {
  if (el instanceof HTMLElement && el.isContentEditable) return flatClosest(el, isEditingHost) ?? el;
  const kind = fieldKind(el);
  if (kind && kind !== 'combobox') return el;
  const label = isControl(el) ? null : flatClosest(el, (at) => at instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement && label.control) return label.control;
  const inner = deepElements(el).filter((at) => fieldKind(at) && (fieldKind(at) !== 'editor' || isEditingHost(at)) &&
    isVisible(standIn(at)) && at.getAttribute('aria-hidden') !== 'true');
  const combobox = inner.filter((at) => roleOf(at) === 'combobox');
  if (combobox.length === 1 && (el.shadowRoot || inner.length <= 2)) return combobox[0];
  if (el.shadowRoot && inner.length && fieldKind(inner[0]) === 'list') return inner[0];
  return inner.length === 1 ? inner[0] : el;
}

/** An editor's text, a line per block. innerText doubles the breaks around paragraphs and empty lines.
 * @param {Element} editor @returns {string} */
function editorText(editor) {
  let text = '';
  let open = false;
  const endLine = () => {
    text += '\n';
    open = false;
  };
  /** @param {Element} el */
  const visit = (el) => {
    for (const child of flatChildren(el)) {
      if (child instanceof Text) {
        if (!child.data.trim() && child.data.includes('\n') && getComputedStyle(el).whiteSpaceCollapse === 'collapse') continue;
        text += child.data;
        open = true;
      } else if (child instanceof Element && child.localName === 'br') endLine();
      else if (child instanceof Element && isRendered(child) && !child.matches('[aria-hidden=true],[contenteditable=false][class*=placeholder],[data-slate-placeholder]')) {
        const block = !getComputedStyle(child).display.startsWith('inline');
        if (block && open) endLine();
        visit(child);
        if (block && open) endLine();
      }
    }
  };
  visit(editor);
  return text.replace(/\n$/, '').replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, '');
}

/** @param {Element} el @returns {string} */
function valueOf(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLElement && el.isContentEditable) return editorText(el);
  return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ??
    squeeze(flatText(el, 500, (at) => roleOf(at) === 'listbox'));
}

/** @param {number} number */
function inspectField(number) {
  const el = fieldOf(elementAt(number));
  const input = /** @type {HTMLInputElement} */ (el);
  return {
    node: numberOf(el),
    mention: mention(el),
    kind: fieldKind(el),
    type: el instanceof HTMLInputElement ? el.type : '',
    choices: roleOf(el) === 'combobox' && !el.hasAttribute('list') && !(el instanceof HTMLSelectElement),
    readOnly: input.readOnly === true || el.getAttribute('aria-readonly') === 'true',
    multiple: input.multiple === true || el.getAttribute('aria-multiselectable') === 'true',
    concealed: isConcealed(el),
    checked: checkedState(el) === true,
    expanded: expandedState(el) === true,
    disabled: isDisabled(el),
    // A code editor keeps only the lines near the viewport in the page.
    partlyShown: el.querySelector('.cm-gap') !== null,
    value: valueOf(el),
    selected: el instanceof HTMLSelectElement ? [...el.selectedOptions].map((option) => option.value) : null,
  };
}

/** Makes sure that keys will go to the field, and returns it. A page may swap a field for another on click.
 * @param {number} number @param {boolean} secret @returns {number} */
function takeFocus(number, secret) {
  const known = elementsByNumber.get(number)?.deref();
  const active = focusedElement();
  const swapped = !known?.isConnected || !isVisible(known);
  const el = swapped && active && /^(text|textarea|editor)$/.test(fieldKind(active)) ? active : elementAt(number);
  if (!flatContains(el, active) && el instanceof HTMLElement) el.focus({ preventScroll: true });
  if (!flatContains(el, focusedElement())) throw new Refusal('not_focused', `${mention(el)} does not keep the keyboard focus, so nothing was typed. Take a snapshot to see what the click opened`);
  if (secret) secretFields.add(el);
  return numberOf(el);
}

/** Code editors indent typed lines and double inserted breaks, and a real paste would need the user's clipboard.
 * @param {number} number @param {string} text @returns {Promise<boolean>} whether the editor took the paste */
async function offerPaste(number, text) {
  const editor = elementAt(number);
  const before = valueOf(editor);
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  if (editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }))) return false;
  for (let frames = 0; frames < 10 && valueOf(editor) === before; frames++) await nextFrame();
  return valueOf(editor) !== before;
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

/** @param {number} number @param {string} value */
function assignValue(number, value) {
  const input = /** @type {HTMLInputElement} */ (elementAt(number));
  if (input.value === value) return;
  input.value = value;
  announceChange(input);
}

/** @typedef {{value: string, label: string}} Choice */

/** @template {Choice} T
 * @param {T[]} choices @param {string} wanted @param {string} by value, label or either @returns {T | undefined} */
function pickChoice(choices, wanted, by) {
  const byValue = by === 'label' ? undefined : choices.find((choice) => choice.value === wanted);
  if (byValue || by === 'value') return byValue;
  const label = squeeze(wanted);
  return choices.find((choice) => choice.label === label) ?? choices.find((choice) => choice.label.toLowerCase() === label.toLowerCase());
}

/** @param {Element} field @param {Choice[]} choices @param {string} wanted @param {string} by @returns {Refusal} */
function noSuchOption(field, choices, wanted, by) {
  const shown = choices.slice(0, 12).map(({ value, label }) => ({ value: clip(value, 60), label: clip(label, 60) }));
  const hint = by === 'value' && pickChoice(choices, wanted, 'label') ? ' That is a label: pass matchBy "label".' : '';
  return new Refusal('option_not_found',
    `${mention(field)} has no option ${JSON.stringify(clip(wanted, 80))}.${hint} Its ${choices.length} options begin ${JSON.stringify(shown)}`);
}

/** @param {number} number @param {string[]} wanted @param {string} by @returns {{indexes: number[], values: string[]}} */
function matchOptions(number, wanted, by) {
  const select = /** @type {HTMLSelectElement} */ (elementAt(number));
  if (wanted.length > 1 && !select.multiple) throw new Refusal('invalid_argument', `${mention(select)} takes one value, not ${wanted.length}`);
  const choices = [...select.options].map((option) => ({ option, value: option.value, label: squeeze(option.label) }));
  const picked = new Set(wanted.map((text) => {
    const choice = pickChoice(choices, text, by);
    if (!choice) throw noSuchOption(select, choices, text, by);
    if (choice.option.matches(':disabled') && !select.disabled) throw new Refusal('disabled', `the option ${JSON.stringify(choice.label)} is disabled. Choose another`);
    return choice.option;
  }));
  const options = [...select.options].filter((option) => picked.has(option));
  return { indexes: options.map((option) => option.index), values: options.map((option) => option.value) };
}

/** Silently selects the option beside the wanted one, so that one real arrow key makes the one change
 * that the page hears of. Returns that key, or '' if there is no such neighbour.
 * @param {number} number @param {number} index @returns {string} */
function stageSelection(number, index) {
  const select = /** @type {HTMLSelectElement} */ (elementAt(number));
  const usable = (/** @type {number} */ i) => select.options[i] && !select.options[i].matches(':disabled') && getComputedStyle(select.options[i]).display !== 'none';
  const reachable = [...select.options].map((option) => option.index).filter(usable);
  const neighbour = reachable.findLast((i) => i < index) ?? reachable.find((i) => i > index);
  if (select.multiple || neighbour === undefined || !usable(index) || getComputedStyle(select).appearance === 'base-select') return '';
  select.selectedIndex = neighbour;
  select.addEventListener('input', () => heardSelects.add(select), { once: true });
  return neighbour < index ? 'ArrowDown' : 'ArrowUp';
}

/** Selects whose staged key press took effect. @type {WeakSet<Element>} */
const heardSelects = new WeakSet();

/** Sets the selection by script, unless the staged key press has done it.
 * @param {number} number @param {number[]} indexes */
function assignSelection(number, indexes) {
  const select = /** @type {HTMLSelectElement} */ (elementAt(number));
  if (heardSelects.delete(select)) return;
  for (const option of select.options) option.selected = indexes.includes(option.index);
  announceChange(select);
}

/** The options on show for an ARIA combobox, listbox or radio group.
 * @param {Element} field @returns {(Choice & {el: Element, selected: boolean})[]} */
function ariaChoices(field) {
  const popups = [field, ...referencedBy(field, 'aria-controls'), ...referencedBy(field, 'aria-owns')];
  const role = roleOf(field) === 'radiogroup' ? 'radio' : 'option';
  const all = deepElements(document).filter((el) => roleOf(el) === role && isVisible(standIn(el)));
  const own = all.filter((el) => popups.some((popup) => flatContains(popup, el)));
  const linked = own.length || popups.length > 1 || fieldKind(field) === 'list';
  return (linked ? own : all.filter((el) => el.localName !== 'option')).map((el) => {
    const label = nameOf(el);
    const selected = ariaFlag(el, 'aria-selected') ?? checkedState(el) ?? false;
    return { el, label, selected, value: el.getAttribute('value') ?? el.getAttribute('data-value') ?? label };
  });
}

/** @param {number} number @param {string} wanted @param {string} by @returns {Choice & {node: number, selected: boolean, multiple: boolean}} */
function findChoice(number, wanted, by) {
  const field = elementAt(number);
  const choices = ariaChoices(field);
  // Many widgets keep their values out of the page, so a label does for a value.
  const choice = pickChoice(choices, wanted, by === 'value' ? 'either' : by);
  if (!choice) throw noSuchOption(field, choices, wanted, 'either');
  return { node: numberOf(choice.el), value: choice.value, label: choice.label, selected: choice.selected, multiple: allowsMany(choice.el) };
}

/** @param {number} number @param {string[]} keep @returns {number[]} */
function otherSelectedChoices(number, keep) {
  return ariaChoices(elementAt(number)).filter((choice) => choice.selected && !keep.includes(choice.value)).map(({ el }) => numberOf(el));
}

/** Whether the widget shows that it has taken the choice.
 * @param {number} number @param {Choice & {node: number}} choice @param {boolean} typed @returns {boolean} */
function holdsChoice(number, choice, typed) {
  const field = elementAt(number);
  const option = elementsByNumber.get(choice.node)?.deref();
  const marked = option?.isConnected && (ariaFlag(option, 'aria-selected') ?? checkedState(option));
  const isOpen = option?.isConnected && isVisible(option);
  if (fieldKind(field) === 'list' || (option?.isConnected && allowsMany(option))) return Boolean(marked);
  // While the list is open, the field may only show what was typed to filter it.
  if (typed && isOpen && !marked) return false;
  const label = choice.label.toLowerCase();
  const shown = squeeze(valueOf(field)).toLowerCase();
  if (shown) return shown.includes(label) || shown === choice.value.toLowerCase() || (!typed && label.startsWith(shown)) || Boolean(marked);
  // Some widgets empty their input and show the choice beside it.
  let around = flatParent(field);
  for (let depth = 0; around && depth < 3 && !isCollection(around); depth++, around = flatParent(around)) {
    if (squeeze(flatText(around, 500, (at) => roleOf(at) === 'listbox' || roleOf(at) === 'option')).toLowerCase().includes(label)) return true;
  }
  return Boolean(marked);
}

/** @param {number} number @returns {{expanded: boolean, multiple: boolean}} */
function listState(number) {
  const field = elementAt(number);
  const multiple = ariaChoices(field).some(({ el }) => allowsMany(el));
  return { expanded: expandedState(field) === true, multiple };
}

/** @param {Element} option @returns {boolean} */
function allowsMany(option) {
  return flatClosest(option, (at) => at.getAttribute('aria-multiselectable') === 'true') !== null;
}
