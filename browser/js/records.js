// Knows which record a twin's row shows, so that an update of the record is told from another record in its place.

const ROW = 'tr,li,[role=row],[role=listitem],[data-index],[aria-rowindex]';
const MAX_ROW_TEXTS = 6;

/** Prices, percentages, clocks and countdowns, which tick in all rows at once. */
const MEASURE =
  /\p{Sc} ?[\d.,]+|[\d.,]+ ?[\p{Sc}%]|^[+-]?\d+\.\d+$|\d+(:\d\d)+|\d+ (s|m|h|sec|second|min|minute|hour)s?\b/gu;

/** @typedef {{twins: Element[], hasMoved: boolean}} TwinList */
/** A row as it was listed. A link that its address tells from its twins needs no `list`.
 * @typedef {{el: Element, row: Element | null, list: TwinList | null, texts: string[], values: string[]}} KnownRow */

/** @type {WeakMap<Element, KnownRow>} */
let knownRows = new WeakMap();

/** Rows that were acted in, which may change without the list having moved. @type {WeakSet<Element>} */
let touchedRows = new WeakSet();

function forgetRows() {
  knownRows = new WeakMap();
  touchedRows = new WeakSet();
}

/** The first texts of a row, leaving out those of its controls.
 * @param {Element | null} row @param {Element} control @param {number} count @returns {string[]} */
function leadingTexts(row, control, count) {
  const skip = isNoContextFor(control);
  /** @type {string[]} */
  const texts = [];
  /** @param {Element} el */
  const visit = (el) => {
    // Frameworks draw one text as several nodes.
    let run = '';
    for (const child of [...memoized(flatChildren, el), null]) {
      if (child instanceof Text) {
        run += child.data;
      } else if (!(child instanceof Comment)) {
        if (/\S/.test(run) && memoized(showsOwnText, el)) texts.push(clip(squeeze(run), 80));
        if (texts.length >= count) return;
        if (child instanceof Element && !skip(child) && memoized(isRendered, child)) visit(child);
        run = '';
      }
    }
  };
  if (row) visit(row);
  return texts.slice(0, count);
}

/** @param {Element} el @returns {Element | null} */
function markedRowOf(el) {
  return flatClosest(flatParent(el), (at) => matches(at, ROW));
}

/** The row that el is in and its twin is not: a marked one, or else a card with a like one beside it.
 * @param {Element} el @param {Element} twin @returns {Element | null} */
function rowApart(el, twin) {
  const marked = markedRowOf(el);
  // A field's wrapper shows its value or placeholder, which says nothing of a record.
  if ((marked && !flatContains(marked, twin)) || TEXT_ROLES.has(roleOf(el))) return marked;
  const list = flatClosest(el, (at) => flatContains(at, twin));
  const [card, other] = [el, twin].map((inner) =>
    flatClosest(flatParent(inner), (at) => at === list || flatParent(at) === list),
  );
  return card && isBuiltAlike(card, other) ? card : marked;
}

/** What a row shows now. A link's address comes in parts, since trackers add to its query.
 * @param {Pick<KnownRow, 'el' | 'row' | 'list'>} known @param {number} count @returns {KnownRow} */
function readRow({ el, row, list }, count) {
  if (!list) {
    const { host, pathname, hash, search } = /** @type {HTMLAnchorElement} */ (el);
    const address = [host + pathname + hash, ...search.slice(1).split('&', count)]
      .filter(Boolean)
      .map((part) => clip(part, 200));
    return { el, row, list, texts: [...leadingTexts(row, el, 1), ...address], values: [] };
  }
  const fields = [...(row?.querySelectorAll('input') ?? [])]
    .slice(0, count)
    .filter((input) => roleOf(input) === 'textbox' && !isConcealed(input));
  return {
    el,
    row,
    list,
    texts: leadingTexts(row, el, count),
    values: fields.map((input) => clip(input.value, 80)).filter(Boolean),
  };
}

/** @param {TwinList} list @param {number} index @returns {KnownRow | undefined} */
function findRow(list, index) {
  const el = list.twins[index];
  const at = (/** @type {number} */ distance) =>
    [list.twins[index - distance], list.twins[index + distance]].filter(Boolean);
  if (
    el instanceof HTMLAnchorElement &&
    at(1).length &&
    at(1).every((twin) => twin.getAttribute('href') !== el.getAttribute('href'))
  ) {
    return readRow({ el, row: markedRowOf(el), list: null }, MAX_ROW_TEXTS);
  }
  // The nearest twins may be in the same row, as icon buttons are.
  for (let distance = 1; distance <= 3; distance++) {
    const rows = at(distance).flatMap((twin) => rowApart(el, twin) ?? []);
    for (const row of new Set(rows.length > 1 && flatContains(rows[0], rows[1]) ? rows.reverse() : rows)) {
      const known = readRow({ el, row, list }, MAX_ROW_TEXTS);
      if (known.texts.length || known.values.length) return known;
    }
  }
  return undefined;
}

/** @param {KnownRow} known @returns {string} */
function keyOf(known) {
  return [...known.texts, ...known.values].join(' ');
}

/** @param {Element[]} twins @returns {Map<Element, string>} the keys of the rows that were not known yet */
function learnRows(twins) {
  const list = { twins, hasMoved: false };
  const keys = new Map();
  twins.forEach((el, index) => {
    if (knownRows.has(el)) return;
    const found = findRow(list, index);
    if (!found) return;
    knownRows.set(el, found);
    keys.set(el, keyOf(found));
  });
  return keys;
}

/** What one reading of a row has and another lacks.
 * @param {KnownRow} one @param {KnownRow} another @param {(text: string) => string} form @returns {string[]} */
function onlyIn(one, another, form) {
  const common = [...another.texts, ...another.values].map(form);
  return [...one.texts, ...one.values].map(form).filter((text) => !common.includes(text));
}

/** A row's first text that the others lack, and the form in which its texts are compared.
 * @param {KnownRow} known @param {KnownRow[]} others @returns {{title: string, form: (text: string) => string}} */
function titleOf(known, others) {
  const steady = (/** @type {string} */ text) => text.replace(MEASURE, '0');
  /** @param {(text: string) => string} form @returns {string[]} */
  const unique = (form) => {
    const elsewhere = new Set(others.flatMap((other) => other.texts.map(form)));
    return known.texts.map(form).filter((text) => !elsewhere.has(text));
  };
  // Measures and short numbers name a row only for want of anything better.
  const name = unique(steady).find((text) => /\p{L}|\d{3}/u.test(text));
  return name ? { title: name, form: steady } : { title: unique(String)[0] ?? '', form: String };
}

/** A row shows another record if its title is gone, or if it has lost anything while other rows changed too.
 * @param {KnownRow} known @returns {boolean} */
function showsOtherRecord(known) {
  const now = readRow(known, 2 * MAX_ROW_TEXTS);
  if (!onlyIn(known, now, String).length) return false;
  if (!known.list) return true;
  const others = known.list.twins
    .flatMap((twin) => knownRows.get(twin) ?? [])
    .filter((other) => other.list && other.row !== known.row);
  const { title, form } = titleOf(known, others);
  const inAllRows = known.texts
    .map(form)
    .filter((text) => others.length && others.every((other) => other.texts.map(form).includes(text)));
  const isTelling = (/** @type {string} */ text) => !inAllRows.includes(text);
  const lost = onlyIn(known, now, form).filter(isTelling);
  /** @param {KnownRow} other @returns {boolean} */
  const hasChanged = (other) => {
    if (!other.row?.isConnected) return true;
    const otherNow = readRow(other, 2 * MAX_ROW_TEXTS);
    return touchedRows.has(other.row)
      ? onlyIn(otherNow, other, form).some((text) => lost.includes(text))
      : onlyIn(other, otherNow, form).some(isTelling);
  };
  return lost.includes(title) || (lost.length > 0 && (known.list.hasMoved || others.some(hasChanged)));
}

/** What names el's row, for as long as it shows the same record.
 * @param {Element} el @returns {string} */
function rowKey(el) {
  const known = knownRows.get(el);
  if (known && showsOtherRecord(known)) {
    if (known.list) known.list.hasMoved = true;
    Object.assign(known, readRow(known, MAX_ROW_TEXTS));
  }
  return known ? keyOf(known) : leadingTexts(markedRowOf(el), el, 1).join(' ');
}
