// Lists controls: for a search or a screenshot.

/** Controls whose name, or failing that whose row, has the text. Frame owners come along.
 * @param {string} text @param {string} role @param {number} limit
 * @returns {{controls: Control[], total: number, partial: PartialNote[]}} */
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
  const frames = all.filter((el) => frameIds.has(el)).map(describe);
  return { controls: [...controls, ...frames], total: found.length, partial: virtualListsUnder(bodyElement()) };
}

/** Whether a box is scrolled or cut out of a pane around its element.
 * @param {Element} el @param {Box} box @returns {boolean} */
function isOutsideItsPane(el, box) {
  for (let at = flatParent(el); at && at !== bodyElement(); at = flatParent(at)) {
    const style = getComputedStyle(at);
    if (style.overflow === 'visible' || isInline(at)) continue;
    const pane = at.getBoundingClientRect();
    const isAside = style.overflowX !== 'visible' && (box.x + box.width <= pane.left || box.x >= pane.right);
    const isPast = style.overflowY !== 'visible' && (box.y + box.height <= pane.top || box.y >= pane.bottom);
    if ((isAside || isPast) && isCutOffBy(at, el)) return true;
  }
  return false;
}

/** The controls that a screenshot shows, with their boxes. Frame owners come along, and don't count to the limit.
 * @param {Edges} area what the picture takes in, measured from this document's viewport
 * @param {number} limit @returns {Control[]} */
function boxedControls(area, limit) {
  // A picture may reach beyond the page's viewport, but not beyond a frame's.
  const shown = self === top ? area : overlapOf(area, screenEdges());
  /** @type {Map<Element, Box>} */
  const boxes = new Map();
  let room = limit;
  for (const el of controlsUnder([bodyElement()])) {
    if (!shown || room === 0) break;
    const surface = standIn(el);
    const box = boxOf(surface);
    if (!box || !overlapOf(box, shown) || isOutsideItsPane(surface, box)) continue;
    boxes.set(el, plainBox(box));
    if (!frameIds.has(el)) room--;
  }
  const elements = [...boxes.keys()];
  return describeAll(elements).map((control, i) => ({ ...control, box: boxes.get(elements[i]) }));
}
