// A person's keys that act, as opposed to those that edit a field.

const UNRECORDED_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|\w+Lock|Dead|Process|Unidentified|Compose|ContextMenu)$/;
const EDITING_CHORD = /^(Control|Meta)\+(Shift\+)?([acvxyz]|Backspace|Delete|Home|End|Arrow\w+|Insert)$/i;

/** The latest key, until a press follows it. held is what its field held before.
 * @type {{event: KeyboardEvent, el: Element, held: string, step?: PersonStep, hasEdited?: boolean} | null} */
let latestKey = null;
/** The presses of Tab that did no more than move the focus. @type {WeakSet<PersonStep>} */
const plainTabs = new WeakSet();

/** @param {KeyboardEvent} event @returns {boolean} */
function typesCharacter(event) {
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  return [...event.key].length === 1 && !isChord;
}

/** @param {KeyboardEvent} event @returns {string} the key as press_key names it */
function chordOf(event) {
  const key = event.key === ' ' ? 'Space' : event.key;
  return typesCharacter(event) ? key : [...heldModifiers(event), key].join('+');
}

/** Whether a key in a field may do more than edit it. @param {KeyboardEvent} event @param {Element} el */
function mayActInField(event, el) {
  if (typesCharacter(event) || EDITING_CHORD.test(chordOf(event))) return false;
  if (/^Arrow(Up|Down)$/.test(event.key)) return fieldKind(el) === 'text';
  if (event.key === 'Backspace') return valueOf(el) === '';
  return !/^(Arrow\w+|Home|End|Delete|Insert|Page\w+)$/.test(event.key);
}

/** @param {KeyboardEvent} event @param {Element} el */
function onPersonKeyDown(event, el) {
  if (event.isComposing || UNRECORDED_KEYS.test(event.key)) return;
  notePasswordFields();
  confirmHandledKey();
  if (!typesCharacter(event)) confirmTypedText();
  latestPress = null;
  const isField = isTypedInto(el);
  latestKey = { event, el, held: isField ? valueOf(el) : '' };
  if (isField && !mayActInField(event, el)) return;
  // Enter opens a drop-down, but in a list it submits the form.
  const submitsList = event.key === 'Enter' && el instanceof HTMLSelectElement && (el.multiple || el.size > 1);
  if (el instanceof HTMLSelectElement && event.key !== 'Tab' && !submitsList) return;
  // Any other key may be the browser's own shortcut, or a password that missed its field.
  const tentative = !/^(Enter|Escape|Tab)$/.test(event.key);
  latestKey.step = addStep({ el, tool: 'press_key', args: { key: chordOf(event) }, tentative });
  if (event.key === 'Tab' && roleOf(el) !== 'combobox') plainTabs.add(latestKey.step);
}

/** Keeps the latest key's step if the page has taken the key for itself. */
function confirmHandledKey() {
  const step = latestKey?.step;
  if (!step || !latestKey?.event.defaultPrevented) return;
  plainTabs.delete(step);
  if (step.tentative && step === personSteps.at(-1)) amendStep(step, { tentative: false });
}

/** A page that handles keys itself changes its field with no input event. @param {KeyboardEvent} event */
function onPersonKeyUp(event) {
  confirmHandledKey();
  if (!latestKey || latestKey.event.code !== event.code || !isTypedInto(latestKey.el)) return;
  const { el, held, step, hasEdited, event: down } = latestKey;
  if (hasEdited) {
    confirmTypedText();
    return;
  }
  if (!el.isConnected || !down.defaultPrevented) return;
  const value = valueOf(el);
  const isEdit = !step || (fieldKind(el) === 'editor' && value !== '' && down.key === 'Enter');
  if (value === '' && typesCharacter(down) && held !== '') {
    // Such as the comma that turns a text into a tag.
    addStep({ el, tool: 'press_key', args: { key: chordOf(down) } });
  } else if (isEdit && value !== held) {
    withdrawStep(step);
    noteTyping(el);
  } else if (fieldKind(el) === 'editor' && step) {
    reportGap(`the formatting that ${step.args.key} gave in ${mention(el)}`);
  }
}

/** A step that names its target needs none of the Tabs that led there. */
function withdrawTabs() {
  for (let last = personSteps.at(-1); last && plainTabs.has(last); last = personSteps.at(-1)) withdrawStep(last);
}
