// Matches the options that a caller names, and sets those of a select.

/** @typedef {{value: string, label: string}} Choice */

/** @template {Choice} T
 * @param {T[]} choices @param {string} wanted @param {string} by value, label or either @returns {T | undefined} */
function pickChoice(choices, wanted, by) {
  const byValue = by === 'label' ? undefined : choices.find((choice) => choice.value === wanted);
  if (byValue || by === 'value') return byValue;
  const label = squeeze(wanted);
  return (
    choices.find((choice) => choice.label === label) ??
    choices.find((choice) => choice.label.toLowerCase() === label.toLowerCase())
  );
}

/** The option that has the wanted text as its label, if another was picked for having that as its value.
 * @param {Choice[]} choices @param {Choice} picked @param {string} wanted @returns {Choice | null} */
function namesakeOf(choices, picked, wanted) {
  if (picked.value !== wanted || pickChoice([picked], wanted, 'label')) return null;
  const other = pickChoice(choices, wanted, 'label');
  return other && other.value !== wanted ? { value: other.value, label: other.label } : null;
}

/** @param {HTMLOptionElement} option @returns {Choice & {index: number, selected: boolean}} */
function describeOption({ value, label, index, selected }) {
  return { value, label: squeeze(label), index, selected };
}

/** @param {Element} field @param {Choice[]} choices @param {string} wanted @param {string} by @returns {Refusal} */
function noSuchOption(field, choices, wanted, by) {
  const shown = choices.slice(0, 12).map(({ value, label }) => ({ value: clip(value, 60), label: clip(label, 60) }));
  const hint = by === 'value' && pickChoice(choices, wanted, 'label') ? ' That is a label: pass matchBy "label".' : '';
  const offer = choices.length
    ? `Its ${choices.length} options begin ${JSON.stringify(shown)}`
    : 'It shows none. Click it, or type a part of the text, to see what it offers';
  return new Refusal(
    'option_not_found',
    `${mention(field)} has no option ${JSON.stringify(clip(wanted, 80))}.${hint} ${offer}`,
  );
}

/** The wanted options of a select, in its order. An option's rivals are the labels of the others with its value.
 * @param {number} number @param {string[]} wanted @param {string} by */
function matchOptions(number, wanted, by) {
  const select = /** @type {HTMLSelectElement} */ (elementAt(number));
  if (wanted.length > 1 && !select.multiple) {
    throw new Refusal('invalid_argument', `${mention(select)} takes one value, not ${wanted.length}`);
  }
  // Of options that are named alike, the one that is selected stays so.
  const choices = [...select.options].map(describeOption).sort((a, b) => Number(b.selected) - Number(a.selected));
  const picked = new Map(
    wanted.map((text) => {
      const choice = pickChoice(choices, text, by);
      if (!choice) throw noSuchOption(select, choices.toSorted(byIndex), text, by);
      if (matches(select.options[choice.index], ':disabled') && !select.disabled) {
        throw new Refusal('disabled', `the option ${JSON.stringify(choice.label)} is disabled. Choose another`);
      }
      return [choice, by === 'either' ? namesakeOf(choices, choice, text) : null];
    }),
  );
  return [...picked.keys()].sort(byIndex).map((choice) => ({
    ...choice,
    namesake: picked.get(choice),
    rivals: choices
      .filter((other) => other.value === choice.value && other.label !== choice.label)
      .map((other) => other.label),
  }));
}

/** @param {{index: number}} one @param {{index: number}} other @returns {number} */
function byIndex(one, other) {
  return one.index - other.index;
}

/** Silently selects the option beside the wanted one, so that one real arrow key makes the one change
 * that the page hears of. Returns that key, or '' if there is no such neighbour.
 * @param {number} number @param {number} index @returns {string} */
function stageSelection(number, index) {
  const select = /** @type {HTMLSelectElement} */ (elementAt(number));
  wasKeyHeard = false;
  const usable = (/** @type {number} */ i) =>
    select.options[i] &&
    !select.options[i].matches(':disabled') &&
    getComputedStyle(select.options[i]).display !== 'none';
  const reachable = [...select.options].map((option) => option.index).filter(usable);
  const neighbour = reachable.findLast((i) => i < index) ?? reachable.find((i) => i > index);
  if (select.multiple || neighbour === undefined || !usable(index)) return '';
  if (getComputedStyle(select).appearance === 'base-select') return '';
  select.selectedIndex = neighbour;
  select.addEventListener('input', noteKeyHeard, { once: true });
  return neighbour < index ? 'ArrowDown' : 'ArrowUp';
}

/** Whether the latest staged key press took effect. */
let wasKeyHeard = false;

/** @param {Event} event */
function noteKeyHeard(event) {
  wasKeyHeard = event.isTrusted;
}

/** Sets the selection by script, unless the staged key press has done it. The page may then have removed the select.
 * @param {number} number @param {number[]} indexes */
function assignSelection(number, indexes) {
  if (wasKeyHeard) return;
  const select = /** @type {HTMLSelectElement} */ (elementAt(number));
  for (const option of select.options) option.selected = indexes.includes(option.index);
  announceChange(select);
}

/** The combobox that a library such as Select2 or Radix draws beside a select that it has hidden.
 * @param {Element} el @returns {Element | null} */
function replacementOf(el) {
  if (!(el instanceof HTMLSelectElement)) return null;
  if (el.offsetWidth > 2 && getComputedStyle(el).clipPath === 'none') return null;
  const before = el.previousElementSibling;
  const selectsFollow =
    composedParent(el)?.querySelector(':scope > :is(select, [role=combobox])')?.localName !== 'select';
  const standsBefore = selectsFollow && el.ariaHidden === 'true' && before && matches(before, '[role=combobox]');
  const beside = standsBefore ? before : el.nextElementSibling;
  const found =
    beside && matches(beside, '[role=combobox]')
      ? beside
      : (beside?.querySelector('[role=combobox]') ?? el.closest('[role=combobox]'));
  return found && isVisible(found) ? found : null;
}
