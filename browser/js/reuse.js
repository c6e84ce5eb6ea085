// Notices when a page reuses a ref's element for something else, as lists do when a row leaves.

const ROW = 'tr,li,[role=row],[role=listitem],[data-index],[aria-rowindex]';
const MAX_ROW_TEXTS = 5;

/** @typedef {{row: Element, otherRows: (Element | null)[], telling: string[]}} KnownRow */

/** For each twin that was listed: its row, and the texts that the rows beside it lack. A link may be told by its
 * address instead. @type {WeakMap<Element, KnownRow | 'address'>} */
let knownRows = new WeakMap();

/** The first texts of a row, leaving out those of its controls.
 * @param {Element | null} row @param {Element} control @param {number} count @returns {string[]} */
function leadingTexts(row, control, count) {
  const skip = isNoContextFor(control);
  /** @type {string[]} */
  const texts = [];
  /** @param {Element} el */
  const visit = (el) => {
    for (const child of flatChildren(el)) {
      if (texts.length >= count) return;
      if (child instanceof Text && /\S/.test(child.data) && showsOwnText(el)) texts.push(clip(squeeze(child.data), 80));
      else if (child instanceof Element && isRendered(child) && !skip(child)) visit(child);
    }
  };
  if (row) visit(row);
  return texts;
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
  const [card, other] = [el, twin].map((inner) => flatClosest(flatParent(inner), (at) => at === list || flatParent(at) === list));
  return card && card !== other && card.localName === other?.localName && card.classList[0] === other.classList[0] ? card : marked;
}

/** A link's path and fragment. Trackers rewrite its query.
 * @param {Element} el @returns {string} */
function steadyAddress(el) {
  return el instanceof HTMLAnchorElement ? clip(el.pathname + el.hash, 200) : '';
}

/** @param {Element} el @param {Element[]} twins those before and after it */
function learnRow(el, twins) {
  const address = steadyAddress(el);
  if (address && twins.length && twins.every((twin) => steadyAddress(twin) !== address)) {
    knownRows.set(el, 'address');
    return;
  }
  const row = twins.map((twin) => rowApart(el, twin)).reduce((inner, next) => (!inner || (next && flatContains(inner, next)) ? next : inner), null);
  const otherRows = twins.map((twin) => rowApart(twin, el)).filter((other) => other !== row);
  if (row) knownRows.set(el, { row, otherRows, telling: tellingTexts(el, row, otherRows) });
}

/** Counters, prices and places change while the record stays, so texts with digits count only for want of others.
 * @param {Element} el @param {Element} row @param {(Element | null)[]} otherRows @returns {string[]} */
function tellingTexts(el, row, otherRows) {
  const shared = otherRows.flatMap((other) => leadingTexts(other, el, MAX_ROW_TEXTS));
  const own = leadingTexts(row, el, MAX_ROW_TEXTS).filter((text) => /\p{L}/u.test(text) && !shared.includes(text));
  const digitFree = own.filter((text) => !/\d/.test(text));
  return digitFree.length ? digitFree : own;
}

/** What names el's row. It changes with a marked row's first text, and once half of what told the row apart is gone.
 * @param {Element} el @returns {string} */
function rowKey(el) {
  const known = knownRows.get(el);
  const parts = leadingTexts(markedRowOf(el), el, 1);
  if (known === 'address') parts.push(steadyAddress(el));
  else if (known) {
    const now = leadingTexts(known.row, el, 2 * MAX_ROW_TEXTS);
    const balance = known.telling.reduce((sum, text) => sum + (now.includes(text) ? text.length : -text.length), 0);
    if (known.telling.length && balance <= 0) known.telling = tellingTexts(el, known.row, known.otherRows);
    parts.push(...known.telling);
  }
  return [...new Set(parts)].join(' ');
}

/** @param {number} number @returns {Control} */
function identify(number) {
  const el = elementAt(number);
  return { ...describe(el), row: rowKey(el) };
}

/** The row that each element was in when its ref was last confirmed. @type {WeakMap<Element, string>} */
const confirmedRows = new WeakMap();

/** @param {number} number @param {[string, string][]} names each role and name that the element may have
 * @param {string} row the row that it must be in, or '' for any */
function refuseIfReused(number, names, row) {
  const el = elementAt(number);
  restingFor(el);
  confirmedRows.set(el, rowKey(el));
  // What Go holds has been through UTF-8.
  const [role, name, rowNow] = [printedRole(el), printedName(el), confirmedRows.get(el) ?? ''].map((text) => text.toWellFormed());
  if (!names.some((known) => known[0] === role && known[1] === name) || (row && row !== rowNow)) {
    throw new Refusal('reused', 'the page has reused the element');
  }
}

/** What an action has made of its target. In another row it is another thing, which the ref must not come to mean.
 * @param {number} number @returns {Control | null} */
function actedOn(number) {
  const el = elementsByNumber.get(number)?.deref();
  return el?.isConnected && confirmedRows.get(el) === rowKey(el) ? describe(el) : null;
}
