// The options of comboboxes, listboxes, radio groups and menus, and which of them are chosen.

const MENU_ITEM = '[role^=menuitem], [role=treeitem], .item, .dropdown-item, [data-value]';
const BARE_ITEM = ':is(li, a, button, label):not([role])';
const CHECK_MARK = '[aria-checked], input[type=checkbox], input[type=radio], .item-check-mark';

/** `plain` marks an item of a menu, which may be a command as well as an option.
 * @typedef {Choice & {el: Element, selected: boolean, multiple: boolean, plain: boolean}} WidgetChoice */

/** The items of a popup that lack the role of an option.
 * @param {Element} popup @returns {Element[]} */
function menuItemsIn(popup) {
  const hasItems = popup.querySelector(`${MENU_ITEM}, [role=option]`) !== null;
  const kind = hasItems ? MENU_ITEM : BARE_ITEM;
  return [...popup.querySelectorAll(kind)].filter((el) => {
    const outer = el.parentElement?.closest(kind);
    const isNested = outer && outer !== popup && popup.contains(outer);
    return !isNested && !matches(el, '[role=option], [role=option] *, :has([role=option])');
  });
}

/** A widget's options in the order of the page, shown or not.
 * @param {Element} field @returns {Element[]} */
function optionElements(field) {
  const popups = popupsOf(field);
  const role = roleOf(field) === 'radiogroup' ? 'radio' : 'option';
  const isPicker = matches(field, PICKER);
  const holders = isPicker ? popups : [field, ...popups];
  const items = new Set(popups.flatMap(menuItemsIn));
  const isLinked = popups.length > 0 || isPicker || fieldKind(field) === 'list';
  // Some menus name nothing but their button.
  const isOption = (/** @type {Element} */ el) =>
    roleOf(el) === role || items.has(el) || (!isLinked && matches(field, MENU_BUTTON) && /^menuitem/.test(roleOf(el)));
  const all = deepElements(document).filter(isOption);
  const own = all.filter((el) => holders.some((holder) => flatContains(holder, el)));
  if (isLinked || own.some(isVisible)) return own;
  // A widget that names no list has whichever options are in view and belong to no other.
  const others = [...document.querySelectorAll(`${PICKER}, [role=combobox]`)].filter((el) => !el.contains(field));
  const taken = others.flatMap((other) => [other, ...popupsOf(other)]);
  return all.filter((el) => el.localName !== 'option' && isVisible(el) && !taken.some((part) => part.contains(el)));
}

/** @param {Element} el @returns {boolean} */
function hasCheckMark(el) {
  return matches(el, `${CHECK_MARK}, :has(${CHECK_MARK})`);
}

/** Whether an option is marked as chosen, by ARIA, a checkbox or a class.
 * @param {Element} el @returns {boolean} */
function isMarked(el) {
  // In Fomantic UI, `selected` is the option under the cursor, and `active` means nothing beside a page's own marks.
  const dropdown = el.closest('.ui.dropdown');
  if (dropdown) {
    const hasOwnMarks = dropdown.querySelector(`.menu :is(.checked, ${CHECK_MARK})`) !== null;
    return matches(el, hasOwnMarks ? '.checked, [aria-checked=true], :has(input:checked)' : '.active');
  }
  const declared = ariaFlag(el, 'aria-selected') ?? checkedState(el);
  if (declared !== null) return declared;
  return matches(el, roleOf(el) === 'option' ? '.checked' : '.checked, .selected, .is-selected, :has(:checked)');
}

/** Whether a click on an option adds it to the others, or takes it out again.
 * @param {Element} el @param {Element[]} marked the options that a class marks @returns {boolean} */
function toggles(el, marked) {
  if (flatClosest(el, (at) => at.ariaMultiSelectable === 'true')) return true;
  if (matches(el, '[role=menuitemcheckbox], :has(input[type=checkbox], .item-check-mark)')) return true;
  return marked.some((other) => matches(other, '.checked, .selected:not([role], .ui.dropdown *)'));
}

/** @param {Element} field @param {Element[]} elements @returns {WidgetChoice[]} */
function describeChoices(field, elements) {
  const backing = backingChoices(field);
  const several = takesSeveral(field);
  const isPicker = matches(field, PICKER);
  const marked = elements.filter((el) => matches(el, '.checked, .selected'));
  // Choices and Tom Select set aria-selected on the option under the cursor.
  const hasMarks = !matches(field, `${CHOICES_ROOT}, .ts-wrapper`);
  return elements.map((el) => {
    // The names of a picker's options take in tooltips and hints.
    const label = (isPicker ? squeeze(flatText(el, 200)) : '') || nameOf(el);
    const own = el.getAttribute('value') ?? el.getAttribute('data-value');
    const backed = backing.find((choice) => (own === null ? choice.label === label : choice.value === own));
    return {
      el,
      label,
      value: own ?? backed?.value ?? label,
      selected: backed?.selected ?? (hasMarks && isMarked(el)),
      multiple: several || toggles(el, marked),
      plain: !backed && !/^(option|radio)$/.test(roleOf(el)) && !matches(field, `.selection, ${CHOICES_ROOT}`),
    };
  });
}

/** @param {Element} field @returns {WidgetChoice[]} */
function shownChoices(field) {
  const shown = optionElements(field).filter((el) => isVisible(standIn(el)));
  return describeChoices(field, shown);
}

/** The one option whose name or first part is the wanted text. The rest is mostly a description below that.
 * @param {WidgetChoice[]} choices @param {string} wanted @returns {WidgetChoice | undefined} */
function pickByTitle(choices, wanted) {
  // A scoped label, such as kind/bug, is drawn in two halves.
  const fold = (/** @type {string} */ text) => squeeze(text.replaceAll('/', ' ')).toLowerCase();
  const textOf = (/** @type {Node} */ node) => (node instanceof Element ? flatText(node, 200) : node.textContent) ?? '';
  const found = choices.filter(({ el }) => {
    const whole = flatText(el, 400);
    const parts = flatChildren(el).filter((node) => !(node instanceof Comment) && textOf(node).trim());
    const startsLine = parts.length > 1 && `${whole}\n`.startsWith(`${textOf(parts[0]).trim()}\n`);
    const title = startsLine ? textOf(parts[0]) : whole;
    return fold(title) === fold(wanted) || nameOf(el) === squeeze(wanted);
  });
  return found.length === 1 ? found[0] : undefined;
}

/** Finds an option in the list, or among the chips, since many widgets leave what is chosen out of their list.
 * @param {number} number @param {string} wanted @param {string} by */
function findChoice(number, wanted, by) {
  const field = elementAt(number);
  const shown = shownChoices(field);
  if (shown.some((choice) => choice.multiple && !choice.plain)) multipleWidgets.add(field);
  const backing = backingChoices(field);
  const chips = chipsOf(field).map((chip) => ({
    ...chip,
    value: [...shown, ...backing].find((choice) => choice.label === chip.label)?.value ?? chip.value,
    selected: true,
    multiple: true,
    plain: false,
  }));
  const choices = [...chips, ...shown.filter((choice) => !chips.some((chip) => chip.label === choice.label))];
  // Many widgets keep their values out of the page, so a label does for a value.
  const choice = pickChoice(choices, wanted, by === 'value' ? 'either' : by) ?? pickByTitle(shown, wanted);
  if (!choice) throw noSuchOption(field, choices, wanted, 'either');
  const { el, value, label, selected, multiple, plain } = choice;
  if (!selected && matches(el, '.disabled')) {
    throw new Refusal('disabled', `the option ${JSON.stringify(label)} is disabled. Choose another`);
  }
  const command = plain && !takesSeveral(field) && !hasCheckMark(el);
  return {
    node: numberOf(el),
    value,
    label,
    selected,
    multiple,
    plain,
    command,
    namesake: by === 'label' ? null : namesakeOf(choices, choice, wanted),
    rivals: similarLabels(choices, label),
    textBefore: choiceText(field, label),
  };
}

/** The chosen options that are not to be kept. `known` says that the page holds the list, though maybe out of sight.
 * @param {number} number @param {string[]} keep values @returns {{known: boolean, nodes: number[]}} */
function otherSelectedChoices(number, keep) {
  const field = elementAt(number);
  const all = describeChoices(field, optionElements(field));
  const others = all.filter((choice) => choice.selected && !keep.includes(choice.value));
  const isCounted = (/** @type {WidgetChoice} */ choice) => choice.plain || isVisible(standIn(choice.el));
  const held = backingSelect(field)?.selectedOptions ?? chipsOf(field);
  return {
    known: held.length === keep.length || all.some(isCounted),
    nodes: others.filter(isCounted).map(({ el }) => numberOf(el)),
  };
}

/** Whether the widget shows that it has taken the choice, or null if it has no way to show that.
 * @param {number} number @param {ClickedChoice} choice @param {boolean} typed
 * @returns {boolean | null} */
function holdsChoice(number, choice, typed) {
  const field = fieldAt(number);
  const isSame = (/** @type {Choice} */ other) => other.value === choice.value || other.label === choice.label;
  if (backingSelect(field)) return backingChoices(field).some((other) => other.selected && isSame(other));
  if (chipsOf(field).some(isSame)) return true;
  const known = elementsByNumber.get(choice.node)?.deref();
  const elements = optionElements(field);
  const option = describeChoices(field, elements).find((other) =>
    known?.isConnected ? other.el === known : isSame(other),
  );
  const marked = option?.selected ?? Boolean(known?.isConnected && isMarked(known));
  if (choice.plain) {
    if (marked || (!option?.multiple && showsChoice(field, choice, typed))) return true;
    return option && hasCheckMark(option.el) ? false : null;
  }
  const isList = fieldKind(field) === 'list' && !matches(field, PICKER);
  if (isList || (known?.isConnected && option?.multiple)) return marked;
  // While the list is open, the field may only show what was typed to filter it.
  if (typed && known?.isConnected && isVisible(known) && !marked) return false;
  return marked || showsChoice(field, choice, typed);
}
