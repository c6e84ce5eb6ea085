// The parts of a widget with options: its list, what opens and filters that, and where it keeps its choice.

/** Pages use the class alone for elements of their own. */
const CHOICES_ROOT = '.choices:is([data-type^=select-], [data-type=text])';
/** The roots of Choices, Tom Select, Select2 and Fomantic UI, whose ARIA is missing or means something else. */
const PICKER = `${CHOICES_ROOT}, .ts-wrapper, .select2-container:has(.select2-selection), .ui.dropdown:not(select)`;
const MULTIPLE_PICKER = '[data-type=select-multiple], .multi, .multiple, :has(.select2-selection--multiple)';
const PICKER_POPUP = ':scope > :is(.menu, .choices__list--dropdown, .ts-dropdown)';
const MENU_BUTTON = '[aria-haspopup=menu], [aria-haspopup=true], [data-bs-toggle=dropdown], [data-toggle=dropdown]';

/** The library's picker, or the menu or its button, that a field stands for.
 * @param {Element} el @returns {Element | null} */
function pickerOf(el) {
  const kind = fieldKind(el);
  const replacement = el.nextElementSibling;
  if (/^(select|text)$/.test(kind) && replacement && matches(replacement, PICKER)) {
    if (matches(el, '.tomselected, .select2-hidden-accessible')) return replacement;
  }
  if (!/^(|text|select|list|combobox)$/.test(kind) || (kind === 'select' && el.closest('.menu'))) return null;
  const around = el.closest(PICKER);
  if (around || kind) return around;
  if (matches(el, `${MENU_BUTTON}, [role=menu]`)) return el;
  const inner = el.querySelectorAll(PICKER);
  return inner.length === 1 ? inner[0] : null;
}

/** The elements that hold a widget's options, shown or not.
 * @param {Element} field @returns {Element[]} */
function popupsOf(field) {
  const isPicker = matches(field, PICKER);
  const owners = isPicker ? [field, ...field.querySelectorAll('[aria-controls], [aria-owns]')] : [field];
  const popups = owners.flatMap((el) => [...referencedBy(el, 'aria-controls'), ...referencedBy(el, 'aria-owns')]);
  if (isPicker) return [...popups, ...field.querySelectorAll(PICKER_POPUP)];
  if (popups.length) return popups;
  if (roleOf(field) === 'menu') return [field];
  const beside = field.nextElementSibling;
  return beside && matches(field, MENU_BUTTON) && matches(beside, '[role=menu], .dropdown-menu') ? [beside] : [];
}

/** @param {Element} field @returns {boolean} */
function isListOpen(field) {
  const declared = matches(field, PICKER) ? null : expandedState(field);
  // Fomantic UI marks a menu that is on its way out.
  return declared ?? popupsOf(field).some((popup) => isVisible(popup) && !matches(popup, '.animating.out'));
}

/** The hidden select in which a picker keeps its choice.
 * @param {Element} field @returns {HTMLSelectElement | null} */
function backingSelect(field) {
  if (!matches(field, PICKER)) return null;
  const before = field.previousElementSibling;
  const select = matches(field, '.choices, .ui.dropdown') ? field.querySelector('select:not(.menu *)') : before;
  return select instanceof HTMLSelectElement ? select : null;
}

/** @param {Element} field @returns {(Choice & {selected: boolean})[]} */
function backingChoices(field) {
  return [...(backingSelect(field)?.options ?? [])].map(describeOption);
}

/** The text input that narrows a widget's list.
 * @param {Element} field @returns {Element | null} */
function filterOf(field) {
  const popups = popupsOf(field);
  const inner = [field, ...popups].flatMap((part) => [...part.querySelectorAll('input')]);
  // Select2 puts its search box beside the list, at the end of the page.
  const active = focusedElement();
  const linked = active && referencedBy(active, 'aria-controls').some((el) => popups.includes(el)) ? [active] : [];
  return (
    [field, ...inner, ...linked].find((el) => fieldKind(el) === 'text' && !isReadOnly(el) && isVisible(el)) ?? null
  );
}

/** What to click to open a widget. The middle of a picker with several choices may be a button that removes one.
 * @param {Element} field @returns {Element} */
function openerOf(field) {
  if (!matches(field, PICKER) || !matches(field, MULTIPLE_PICKER)) return field;
  const popups = popupsOf(field);
  const isOutsideList = (/** @type {Element} */ el) => !popups.some((popup) => popup.contains(el));
  const parts = [...field.querySelectorAll(':scope > .dropdown.icon'), ...field.querySelectorAll('input')];
  return parts.find((el) => isVisible(el) && isOutsideList(el) && el.getBoundingClientRect().right > 0) ?? field;
}

/** Widgets that have said so in a list which may be gone by now. @type {WeakSet<Element>} */
const multipleWidgets = new WeakSet();

/** Whether a widget says that it takes several options.
 * @param {Element} field @returns {boolean} */
function takesSeveral(field) {
  if (matches(field, PICKER)) return matches(field, MULTIPLE_PICKER);
  if ([field, ...popupsOf(field)].some((el) => el.ariaMultiSelectable === 'true')) multipleWidgets.add(field);
  return multipleWidgets.has(field);
}

/** @param {number} number */
function listState(number) {
  const field = elementAt(number);
  const options = shownChoices(field);
  const filter = filterOf(field);
  return {
    expanded: isListOpen(field),
    shown: options.length,
    multiple: takesSeveral(field) || options.some((option) => option.multiple),
    opener: numberOf(openerOf(field)),
    filter: filter ? numberOf(filter) : 0,
  };
}

/** Readies a picker for Escape, which it may miss while its list opens, or if a removed chip had the focus.
 * @param {number} number */
async function prepareToClose(number) {
  const field = elementAt(number);
  const popups = popupsOf(field);
  const deadline = performance.now() + 1000;
  const isOpening = () => popups.some((popup) => matches(popup, '.animating.in'));
  while (isOpening() && performance.now() < deadline) await nextFrame();
  const keyTarget = filterOf(field) ?? field;
  const hasFocus = [field, keyTarget, ...popups].some((part) => flatContains(part, focusedElement()));
  if (!hasFocus && keyTarget instanceof HTMLElement) keyTarget.focus({ preventScroll: true });
}

/** The labels that a picker's hidden select has for the wanted options, with '' for each one that it lacks.
 * @param {number} number @param {string[]} wanted @param {string} by @returns {string[]} */
function knownLabels(number, wanted, by) {
  const choices = backingChoices(elementAt(number));
  return wanted.map((text) => pickChoice(choices, text, by === 'value' ? 'either' : by)?.label ?? '');
}
