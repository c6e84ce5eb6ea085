// What a person types into fields, and chooses in them.

const MAX_TYPED_LENGTH = 100000;

/** The file input whose chooser the latest click has opened. @type {{input: Element, step: PersonStep} | null} */
let openChooser = null;
/** The step after which the page has emptied its field, so that more typing begins another. @type {PersonStep=} */
let finishedTyping;
/** The field that the browser has last announced an edit of. A script's edit is not announced. @type {Element=} */
let announcedField;

/** @param {Element} el @returns {boolean} */
function isTypedInto(el) {
  return /^(text|textarea|editor|date|range|color|terminal)$/.test(fieldKind(el));
}

/** The field that a step names for el, and what that holds. A row of code boxes is one field.
 * @param {Element} el @returns {{field: Element, text: string}} */
function typedEntry(el) {
  const row = rowOfBox(el);
  if (!row) return { field: el, text: valueOf(el) };
  const boxes = boxesIn(row);
  return { field: boxes[0], text: boxes.map((box) => box.value).join('') };
}

/** @param {Element} el */
function noteTyping(el) {
  const { field, text } = typedEntry(el);
  if (fieldKind(field) === 'terminal' || text.length > MAX_TYPED_LENGTH) {
    reportGap(`typing in ${mention(field)}, which is a terminal or holds too much`);
    return;
  }
  withdrawTabs();
  const last = personSteps.at(-1);
  const secret = secretKindOf(field, text);
  const isSameField = last && last !== finishedTyping && typedEntry(fieldOf(last.el)).field === field;
  if (isSameField && last.tool === 'type_text') {
    amendStep(last, { tool: last.tool, args: { ...last.args, text }, secret });
    return;
  }
  const typing = { el: field, tool: 'type_text', args: { target: targetFor(standIn(field)), text }, secret };
  // type_text gives its field the focus, but a combobox may need the click to open.
  const replacesClick = isSameField && last.tool === 'click' && !last.args.clickCount && roleOf(field) !== 'combobox';
  if (replacesClick) amendStep(last, { ...typing, tentative: false });
  else addStep(typing);
}

/** Reads the latest field again, since a page may format a text after the input event, or change it with none. */
function confirmTypedText() {
  const last = personSteps.at(-1);
  if (last?.tool !== 'type_text' || !last.el.isConnected || last === finishedTyping) return;
  const { text } = typedEntry(last.el);
  if (text === '' || text === last.args.text || text.length > MAX_TYPED_LENGTH) return;
  amendStep(last, { args: { ...last.args, text }, secret: secretKindOf(last.el, text) });
}

/** @param {InputEvent} event @param {Element} el */
function onPersonEdit(event, el) {
  announcedField = el;
  const last = personSteps.at(-1);
  if (last?.tool === 'type_text' && last.el === el && last.args.text !== '' && typedEntry(el).text === '') {
    finishedTyping = last;
  }
  if (fieldKind(el) !== 'editor') return;
  // Many editors make the change themselves, and no input event follows.
  setTimeout(() => {
    if (event.defaultPrevented && el.isConnected && valueOf(el) !== '') onPersonInput(event, el);
  });
}

/** Whether the person's latest key or press went to a field. @param {Element} el @returns {boolean} */
function isAtWorkIn(el) {
  const used = (latestPress ?? latestKey)?.el;
  // An arrow key chooses the next radio button.
  return !!used && (used === el || fieldOf(used) === el || (fieldKind(el) === 'radio' && fieldKind(used) === 'radio'));
}

/** The browser marks the input events of a script's click() and execCommand() as real.
 * @param {Event} event @param {Element} el @returns {boolean} */
function isScriptsInput(event, el) {
  if (matches(el, 'input[type=checkbox],input[type=radio]')) return !isAtWorkIn(el);
  return event instanceof InputEvent && announcedField !== el && !isAtWorkIn(el);
}

/** @param {Event} event @param {Element} el */
function onPersonInput(event, el) {
  if (isScriptsInput(event, el)) return;
  announcedField = undefined;
  if (latestKey?.el === el || el instanceof HTMLInputElement) {
    // The key has turned out to edit or to choose.
    if (latestKey?.step && !plainTabs.has(latestKey.step) && !latestKey.hasEdited) withdrawKeyOf(el);
    if (latestKey) latestKey.hasEdited = true;
  }
  if (el instanceof HTMLSelectElement) noteSelection(el);
  else if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) noteChecked(el);
  else if (isTypedInto(el)) noteTyping(el);
  else if (el instanceof HTMLInputElement && el.type === 'file') noteFiles(el);
  else reportGap(`an entry in ${mention(el)}, whose field is closed to scripts`);
}

/** @param {Element} el the field that the latest key has changed. An arrow changes the next radio button. */
function withdrawKeyOf(el) {
  if (latestKey?.el === el || fieldKind(el) === 'radio') withdrawStep(latestKey?.step);
}

/** Adds a step, or replaces the latest if that made a choice in the same field.
 * @param {Omit<PersonStep, 'id'>} choice */
function noteChoice(choice) {
  withdrawTabs();
  const last = personSteps.at(-1);
  if (last?.el !== choice.el || last.tool !== choice.tool) addStep(choice);
  else amendStep(last, { tool: choice.tool, args: { ...choice.args, target: last.args.target } });
}

/** @param {HTMLSelectElement} select */
function noteSelection(select) {
  const chosen = [...select.selectedOptions];
  if (!chosen.length) {
    reportGap(`the emptying of ${mention(select)}`);
    return;
  }
  // A label outlasts a value, which is often a record's number.
  const labels = [...select.options].map((option) => squeeze(option.label));
  const values = chosen.map((option) => labels[option.index]);
  const byLabel = values.every((label) => label && labels.indexOf(label) === labels.lastIndexOf(label));
  const args = byLabel ? { values, matchBy: 'label' } : { values: chosen.map((option) => option.value) };
  noteChoice({ el: select, tool: 'select_option', args: { target: targetFor(select), ...args } });
}

/** @param {HTMLInputElement} box */
function noteChecked(box) {
  const step = latestPress?.step;
  if (!step) {
    withdrawTabs();
    addStep({ el: box, tool: 'set_checked', args: { target: targetFor(standIn(box)), checked: box.checked } });
  } else if (step.tool === 'click' && fieldOf(step.el) === box && !step.args.modifiers) {
    amendStep(step, { tool: 'set_checked', args: { target: step.args.target, checked: box.checked } });
  }
}

/** @param {Element} el what has been clicked, by the person or by the page on their behalf */
function noteChooserOf(el) {
  const step = latestPress?.step ?? latestKey?.step;
  if (fieldKind(el) === 'file' && step) openChooser = { input: el, step };
}

/** A chooser that is closed with no file leaves nothing to repeat. @param {Event} _ @param {Element} el */
function onPersonCancel(_, el) {
  if (fieldKind(el) !== 'file') return;
  withdrawStep(openChooser?.step);
  openChooser = null;
  reportToServer({ cancelsChooser: true });
}

/** @param {HTMLInputElement} el */
function noteFiles(el) {
  if (!el.files?.length) return;
  // The server asks the browser for the paths of these.
  /** @type {any} */ (globalThis).chosenFiles = [...el.files];
  const paths = [...el.files].map((file) => file.name);
  const opener = openChooser?.input === el ? openChooser.step : undefined;
  openChooser = null;
  withdrawStep(opener);
  addStep({ el, tool: 'upload_file', args: { target: opener?.args.target ?? targetFor(el), paths } });
}

/** A script's event is no step, but may tell what the person's own input was for.
 * @param {Event} event @param {Element} el */
function onScriptedEvent(event, el) {
  if (event.type === 'click') noteChooserOf(el);
  // The live view draws a select's list itself, and may have to make the choice by script.
  if (event.type === 'input' && el instanceof HTMLSelectElement && isAtWorkIn(el)) noteSelection(el);
}
