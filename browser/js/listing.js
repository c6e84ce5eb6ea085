// Lists controls: for a search or a screenshot.

/** Controls whose name, or failing that whose row, has the text. Frame owners come along.
 * @param {string} text @param {string} role @param {number} limit @returns {{controls: Control[], total: number}} */
function searchControls(text, role, limit) {
  const test = textTest({ op: '*=', value: text, ignoreCase: true });
  const all = [...controlsUnder([bodyElement()])];
  const candidates = all.filter((el) => !frameIds.has(el) && (!role || hasRole(el, role)));
  const names = new Map(candidates.map((el) => [el, nameOf(el) || printedName(el) || cluesOf(el).hint]));
  const isExact = (/** @type {Element} */ el) => Number(names.get(el)?.toLowerCase() === squeeze(text).toLowerCase());
  let found = candidates.filter((el) => test(names.get(el) ?? '')).sort((a, b) => isExact(b) - isExact(a));
  const byRow = !found.length;
  if (byRow) {
    const rows = queryText(document, { op: '*=', value: text, ignoreCase: true })
      .filter(isVisible)
      .slice(0, limit)
      .map(
        (el) =>
          flatClosest(el, (at) => matches(at, 'tr,li,[role=row],[role=listitem]')) ??
          (el.localName === 'body' ? el : flatParent(el)),
      );
    const rowSet = new Set(rows.filter((row) => row?.localName !== 'body'));
    found = candidates.filter((el) => flatClosest(el, (at) => rowSet.has(at)));
  }
  const shown = found.slice(0, limit);
  const controls = describeAll(shown);
  if (byRow) {
    for (const [i, control] of controls.entries()) {
      control.context = contextOf(shown[i], []);
      control.row = rowKey(shown[i]);
    }
  }
  return { controls: [...controls, ...all.filter((el) => frameIds.has(el)).map(describe)], total: found.length };
}

/** Controls with their boxes, for drawing on a screenshot.
 * @param {boolean} wholePage @param {number} limit
 * @param {{y: number, height: number} | null} area the part of a whole page that is shown
 * @returns {Control[]} */
function boxedControls(wholePage, limit, area) {
  const inArea = (/** @type {Box} */ box) => !area || (box.y + box.height > area.y && box.y < area.y + area.height);
  const isShown = wholePage ? inArea : inViewport;
  /** @type {Element[]} */
  const elements = [];
  for (const el of controlsUnder([bodyElement()])) {
    if (isShown(plainBox(boxOf(standIn(el))))) elements.push(el);
    if (elements.length >= limit) break;
  }
  return describeAll(elements).map((control, i) => ({ ...control, box: plainBox(boxOf(standIn(elements[i]))) }));
}
