// What a recording keeps of a control, and of the form around it.

/** A selector and all that it matches. @typedef {{selector: string, found: Element[]}} Kind */

/** The words of a name such as "Inbox 3", if the number is a badge that changes from day to day.
 * @param {Element} el @param {string} name @returns {string | undefined} */
function nameWithoutCounter(el, name) {
  const [, label, count] = name.match(/^([\p{L} ]*\p{L})[ (]*(\d+)\)?$/u) ?? [];
  const badges = el.querySelectorAll('[class*=badge i],[class*=count i],[class*=label i],[class*=pill i]');
  const isBadge = [...badges].some((badge) => badge.textContent?.replace(/[\s()]/g, '') === count);
  // In a list, the number may be all that tells one record from another.
  return isBadge && !flatClosest(el, (at) => matches(at, 'tr,[role=row]')) ? label : undefined;
}

/** The selectors for el and the controls that read like it, the most telling first.
 * @param {Element} el @returns {Kind[]} */
function kindsOf(el) {
  const role = printedRole(el);
  const name = printedName(el).toWellFormed();
  const tag = CSS.escape(el.localName);
  const all = deepElements(document).filter((other) => other.localName === el.localName);
  /** @param {string} selector @returns {Kind} */
  const byCss = (selector) => ({ selector, found: all.filter((other) => matches(other, selector)) });
  // A snapshot cuts a long name.
  const op = nameOf(el).length > name.length ? '^=' : '=';
  const named = {
    selector: `role=${role}[name${op}${JSON.stringify(name)}]`,
    found: queryRole(document, { engine: 'role', value: role, text: { op, value: name }, index: 0 }),
  };
  const anyName = { selector: `role=${role}`, found: queryRole(document, { engine: 'role', value: role, index: 0 }) };
  const byAttributes = ['data-testid', 'id', 'name', 'data-action', 'title', 'href'].flatMap((attribute) => {
    const value = el.getAttribute(attribute);
    // A number may count rows, and a colon marks a value that a framework makes anew on each load.
    return value && !/[\d:«\p{Cc}]/u.test(value) ? byCss(`${tag}[${attribute}=${JSON.stringify(value)}]`) : [];
  });
  const byClass = [...el.classList].filter((c) => !/\d/.test(c)).map((c) => byCss(`${tag}.${CSS.escape(c)}`));
  const kinds = name ? [named, ...byAttributes] : [...byAttributes, anyName, ...byClass, named];
  const label = nameWithoutCounter(el, name);
  if (label) {
    const value = String.raw`^${label}[ (]*\d*\)?$`;
    const found = queryRole(document, { engine: 'role', value: role, text: { op: 'regex', value }, index: 0 });
    kinds.splice(0, kinds.length, { selector: `role=${role}[name=/${value}/]`, found }, ...byAttributes, named);
  }
  // A row's own name is all of its text, and a name such as "Select row 3" is a position.
  if (matches(el, ROW)) kinds.unshift(byCss(tag));
  else if (/\b(row|item|line) \d+$/i.test(name)) kinds.unshift(anyName);
  return [...kinds, byCss(tag)].filter((kind) => kind.found.includes(el));
}

/** A selector for el by its row, or null if it has none or needs none.
 * @param {Element} el @param {Kind[]} kinds
 * @returns {{selector: string, texts: string[], isUnique: boolean} | null} */
function selectorByRow(el, kinds) {
  const name = printedName(el);
  let byPosition = null;
  for (const { selector, found } of kinds) {
    const twins = found.filter((other) => other !== el);
    const shapes = rowShapesOf(el, twins);
    if (!twins.length && !shapes.length && !byPosition) return null;
    for (const shape of shapes) {
      const row = rowStepFor(el, found, shape);
      if (!row) continue;
      const namesItself = selector.includes('[name') && row.texts.every((text) => name.includes(text));
      if (!twins.length && namesItself) return null;
      const inRow = { selector: `${selector} >> ${row.step}`, texts: row.texts, isUnique: row.left.length === 1 };
      if (inRow.isUnique) return inRow;
      byPosition ??= { ...inRow, selector: `${inRow.selector} >> nth=${row.left.indexOf(el)}` };
    }
    if (!twins.length && !byPosition) return null;
  }
  return byPosition;
}

/** A selector for el that needs no row: its own, or one within a part of the page that has a name.
 * @param {Element} el @param {Kind[]} kinds @returns {string} the selector, or '' if there is none */
function selectorByName(el, kinds) {
  const only = kinds.find(({ found }) => found.length === 1);
  if (only) return only.selector;
  const [{ selector, found }] = kinds;
  for (let at = composedParent(el); at; at = composedParent(at)) {
    const outer = at;
    if (found.some((other) => other !== el && flatContains(outer, other))) break;
    const tag = CSS.escape(outer.localName);
    const scope = ['data-testid', 'id', 'aria-label']
      .filter((attribute) => /^[^\d:«\p{Cc}]+$/u.test(outer.getAttribute(attribute) ?? ''))
      .map((attribute) => `${tag}[${attribute}=${JSON.stringify(outer.getAttribute(attribute))}]`)
      .concat(matches(outer, 'main,nav,header,footer,aside,dialog') ? tag : [])
      .find((css) => deepElements(document).filter((other) => matches(other, css)).length === 1);
    if (scope) return `${scope} >> ${selector}`;
  }
  return '';
}

/** A selector that finds the same control in a later visit, or else nothing. It goes by position only as a last resort.
 * @param {number} number
 * @param {string} given the caller's own selector, if that has one match and goes by no position
 * @returns {string} */
function recordedSelector(number, given) {
  const el = elementAt(number);
  const kinds = kindsOf(el);
  if (!kinds.length) return given || durableSelector(number);
  const byRow = selectorByRow(el, kinds);
  const namesRow = byRow?.texts.some((text) => given.includes(text));
  const isOwnHandle = /^[^\d]*[#[][^\d]*$/.test(given) && !/^(role|text)=/.test(given) && !byRow?.isUnique;
  if (given && (!byRow || namesRow || isOwnHandle)) return given;
  const isInList = rowElementOf(el, {}) !== null || kinds[0].found.length === 1 || isAmongCards(el, kinds[0].found);
  if (byRow?.isUnique && isInList) return byRow.selector;
  const byName = isInList && byRow ? '' : selectorByName(el, kinds);
  if (byName || byRow) return byName || (byRow?.selector ?? '');
  const [{ selector, found }] = kinds;
  const byAttribute = durableSelector(number);
  const isNamed = selector.includes('[name') && byAttribute.includes(':nth-of-type');
  return isNamed ? `${selector} >> nth=${found.indexOf(el)}` : byAttribute;
}

/** Whether el and a twin sit in like parts of one list, as opposed to the header and the footer of a page.
 * @param {Element} el @param {Element[]} found @returns {boolean} */
function isAmongCards(el, found) {
  const index = found.indexOf(el);
  return [found[index - 1], found[index + 1]].filter(Boolean).some((twin) => {
    const list = flatClosest(el, (at) => flatContains(at, twin));
    const [card, other] = [el, twin].map((inner) => flatClosest(inner, (at) => flatParent(at) === list));
    return card !== null && card.localName === other?.localName;
  });
}

/** @param {number} number @returns {boolean} */
function isPasswordField(number) {
  const el = elementAt(number);
  const field = el instanceof HTMLLabelElement ? el.control : el;
  // A field that shows its password at the moment is of type text.
  return field instanceof HTMLInputElement && (field.type === 'password' || field.autocomplete.endsWith('-password'));
}

/** The text fields on show, by name, and whether each holds something.
 * @returns {Record<string, boolean>} */
function filledFields() {
  const fields = deepElements(document).filter(
    (el) => matches(el, 'textarea,input') && (TEXT_ROLES.has(roleOf(el)) || isConcealed(el)) && isVisible(el),
  );
  // The label comes before the id, which a page may make anew when it redraws a form.
  const keyOfField = (/** @type {Element} */ el) => el.getAttribute('name') || printedName(el) || el.id;
  return Object.fromEntries(fields.slice(0, 200).map((el) => [clip(keyOfField(el), 100), valueOf(el) !== '']));
}
