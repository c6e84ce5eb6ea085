// Tells from a widget's text whether it has taken a choice, for widgets that mark no option.

/** `rivals` are the similar labels of other options, and `textBefore` is the choiceText from before the click.
 * @typedef {Choice & {node: number, plain: boolean, rivals: string[], textBefore: string}} ClickedChoice */

/** A text's words in lower case, with a space on each side of each.
 * @param {string} text @returns {string} */
function spacedWords(text) {
  return ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || text} `.toLowerCase();
}

/** @param {string} text @param {string} part @returns {boolean} */
function includesWords(text, part) {
  return spacedWords(text).includes(spacedWords(part));
}

/** The labels that could be mistaken for this one, as West Virginia for Virginia. They are in lower case.
 * @param {Choice[]} choices @param {string} label @returns {string[]} */
function similarLabels(choices, label) {
  return choices
    .map((choice) => choice.label.toLowerCase())
    .filter((other) => other !== label.toLowerCase() && (includesWords(other, label) || includesWords(label, other)));
}

/** @param {Element} field @param {Element} around @returns {string} the text of `around`, without the field's list */
function textOutsideList(field, around) {
  const popups = popupsOf(field);
  return flatText(around, 500, (el) => popups.includes(el) || /^(listbox|option|menu)$/.test(roleOf(el)));
}

/** The widget's own text, in lower case. Some widgets empty their input and show the choice beside it, so for an empty
 * one it is the nearest text that has the label.
 * @param {Element} field @param {string} label @returns {string} */
function choiceText(field, label) {
  if (popupsOf(field).includes(field)) return '';
  const own = squeeze(pickerOf(field) === field ? textOutsideList(field, field) : valueOf(field));
  if (own) return own.toLowerCase().toWellFormed();
  let around = flatParent(field);
  for (let depth = 0; around && depth < 3 && !isCollection(around); depth++) {
    const text = textOutsideList(field, around);
    if (includesWords(text, label)) return text.toLowerCase().toWellFormed();
    around = flatParent(around);
  }
  return '';
}

/** Whether the widget's text shows the choice. It is null for a text that only resembles the label and has not changed,
 * since "Status: Approved" and "Not approved" can't be told apart.
 * @param {Element} field @param {ClickedChoice} choice @param {boolean} typed @returns {boolean | null} */
function showsChoice(field, choice, typed) {
  const label = choice.label.toLowerCase();
  const text = choiceText(field, choice.label);
  if (!text) return false;
  if (text === label || text === choice.value.toLowerCase()) return true;
  if (choice.rivals.includes(text)) return false;
  const longer = choice.rivals.filter((rival) => rival.length > label.length);
  const rest = longer.reduce((left, rival) => left.replaceAll(rival, '\n'), text);
  const isShortForm = !typed && pickerOf(field) !== field && spacedWords(label).startsWith(spacedWords(text));
  if (!isShortForm && !includesWords(rest, label)) return false;
  const isOnOwnLine = text.split('\n').some((line) => spacedWords(line) === spacedWords(label));
  return isOnOwnLine || text !== choice.textBefore ? true : null;
}
