// Finds the virtual lists that a snapshot passes, by the tall boxes that stand for their missing rows.

/** A height or a padding of 300 pixels or more, as a script sets it. */
const TALL_STYLE = /(^|[ ;])(height|padding(-top|-bottom)?): ?([3-9]\d\d|\d{4,}|[\d.]+e\+\d+)(\.\d+)?px/;
/** Bounds the tall boxes that one request of a snapshot looks into. */
const MAX_SIZERS = 10;

/** @param {Element} el @returns {boolean} whether it may hold the place of rows that are not in the page */
function mayBeSizer(el) {
  const style = el.getAttribute('style');
  return style !== null && TALL_STYLE.test(style);
}

/** The elements whose children may be the rows that go with a sizer, which is around, among or beside them.
 * @param {Element} sizer @returns {Element[]} */
function holdersNear(sizer) {
  const parent = flatParent(sizer);
  const holders = [parent, sizer.localName === 'td' && parent ? flatParent(parent) : null];
  for (let at of [sizer, sizer.previousElementSibling, sizer.nextElementSibling]) {
    for (let depth = 0; at && depth < 4; depth++) {
      holders.push(at);
      at = bare(at).lastElementChild;
    }
  }
  return holders.filter((holder) => holder !== null);
}

/** @param {Element[]} sizers @returns {PartialNote[]} the virtual lists that they belong to */
function virtualListsNear(sizers) {
  const overflowing = sizers.filter((sizer) => foldedHeight(paneAround(sizer)) > 1);
  const holders = new Set(overflowing.slice(0, MAX_SIZERS).flatMap(holdersNear));
  const lists = [...holders].flatMap((holder) => viewAt(holder) ?? []).filter((view) => view.kind === 'list');
  return lists.map(describePartialView).filter(({ shown, total }) => total > shown);
}

/** @param {Element} root @returns {PartialNote[]} the virtual lists in it, for a reading that has no walk of its own */
function virtualListsUnder(root) {
  return virtualListsNear([root, ...deepElements(root)].filter(mayBeSizer));
}
