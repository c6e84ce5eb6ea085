// Notices when a page reuses a ref's element for something else, as lists do when a row leaves.

const ROW = 'tr,li,[role=row],[role=listitem],[data-index],[aria-rowindex]';
const MAX_KEY_TEXTS = 4;

/** For each twin that was listed: its row, and how many of the row's texts it takes to tell it from its neighbours.
 * A link may be told by its address instead.
 * @type {WeakMap<Element, {row: Element | null, depth: number, byAddress?: boolean}>} */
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

/** @param {Element} el @param {Element[]} twins those before and after it */
function learnRow(el, twins) {
  if (el.localName === 'a' && twins.length && twins.every((twin) => twin.getAttribute('href') !== el.getAttribute('href'))) {
    knownRows.set(el, { row: markedRowOf(el), depth: 1, byAddress: true });
    return;
  }
  const rows = twins.map((twin) => rowApart(el, twin));
  const row = rows.reduce((inner, next) => (!inner || (next && flatContains(inner, next)) ? next : inner), null);
  if (!row) return;
  const [own, ...others] = [leadingTexts(row, el, MAX_KEY_TEXTS), ...twins.map((twin) => leadingTexts(rowApart(twin, el), twin, MAX_KEY_TEXTS))];
  // A leading number may be the row's place, which stays when the records move up.
  const telling = own.findIndex((text, i) => (i > 0 || /\p{L}/u.test(text)) && others.every((texts) => texts[i] !== text));
  knownRows.set(el, { row, depth: Math.max(telling, 0) + 1 });
}

/** The texts that name el's row. They stay while prices tick, and change when the row is given another record.
 * @param {Element} el @returns {string} */
function rowKey(el) {
  const { row, depth, byAddress } = knownRows.get(el) ?? { row: markedRowOf(el), depth: 1 };
  return [...leadingTexts(row, el, depth), ...(byAddress ? [clip(el.getAttribute('href') ?? '', 120)] : [])].join(' ');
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
