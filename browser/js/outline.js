// The page as an indented outline, which Playwright MCP's tool names give as their snapshot.

/**
 * @typedef {{role: string, name?: string, text?: string, marks?: string, el?: Element,
 *   children: OutlineNode[]}} OutlineNode
 * @typedef {{depth: number, role: string, name?: string, text?: string, marks?: string, pointer?: boolean,
 *   box?: Box, control?: Control}} OutlineLine
 * @typedef {{room: number, cut: boolean, focused: Element | null}} OutlineWalk
 */

/** About what a line takes beside its name and text. */
const LINE_COST = 25;

/** @param {string} role @param {string} text @param {OutlineWalk} walk @returns {OutlineNode[]} */
function outlineLeaf(role, text, walk) {
  const whole = squeeze(text);
  if (!whole) return [];
  const kept = clip(whole, Math.max(walk.room, 200));
  walk.cut ||= kept !== whole;
  walk.room -= kept.length;
  return [{ role, text: kept, children: [] }];
}

/** @param {Element} el @param {OutlineWalk} walk @returns {string} */
function outlineMarks(el, walk) {
  const level = el.getAttribute('aria-level') ?? el.localName.match(/^h([1-6])$/)?.[1];
  return [
    isMixed(el) ? 'checked=mixed' : checkedState(el) && 'checked',
    isControl(el) && isDisabled(el) && 'disabled',
    expandedState(el) && 'expanded',
    el === walk.focused && el !== document.body && 'active',
    Number(level) > 0 && `level=${Number(level)}`,
    ariaFlag(el, 'aria-pressed') && 'pressed',
    ariaFlag(el, 'aria-selected') && 'selected',
  ]
    .filter(Boolean)
    .map((mark) => `[${mark}]`)
    .join(' ');
}

/** What stands under a field in place of its children, or null for any other element.
 * @param {Element} el @param {OutlineWalk} walk @returns {OutlineNode[] | null} */
function fieldContents(el, walk) {
  if (el instanceof HTMLSelectElement) {
    const options = [];
    for (const option of el.options) {
      if (walk.room <= 0) walk.cut = true;
      if (walk.cut) break;
      const name = clip(squeeze(option.label), 300);
      const marks = [option.disabled && '[disabled]', option.selected && '[selected]'].filter(Boolean).join(' ');
      walk.room -= name.length + 10;
      options.push({ role: 'option', name, marks, children: [] });
    }
    return options;
  }
  if (el instanceof HTMLInputElement && el.type === 'file') {
    return outlineLeaf('text', [...(el.files ?? [])].map((file) => file.name).join(', '), walk);
  }
  if (matches(el, 'input:is([type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image])')) {
    return [];
  }
  if (!matches(el, 'input,textarea,[role=slider]') && !isEditingHost(el) && !isConcealed(el)) return null;
  const hint = squeeze(el.getAttribute('placeholder'));
  const value = valueOf(el);
  return [
    ...outlineLeaf('/placeholder', hint === nameOf(el) ? '' : hint, walk),
    ...outlineLeaf('text', value && isConcealed(el) ? '<redacted>' : value, walk),
  ];
}

/** @param {Element} el @returns {string} */
function outlineRole(el) {
  if (frameIds.has(el)) return 'iframe';
  if (el instanceof HTMLInputElement) return roleOf(el) || (el.type === 'file' ? 'button' : 'textbox');
  return roleOf(el) || 'generic';
}

/** The nodes under el. Inline elements that mean nothing by themselves melt into the text around them.
 * @param {Element} el @param {OutlineWalk} walk @returns {OutlineNode[]} */
function outlineChildren(el, walk) {
  /** @type {OutlineNode[]} */
  const nodes = [];
  let text = '';
  const flush = () => {
    nodes.push(...outlineLeaf('text', text, walk));
    text = '';
  };
  /** @param {Element} parent */
  const visit = (parent) => {
    const shown = showsOwnText(parent);
    for (const child of flatChildren(parent)) {
      if (child instanceof Text) {
        if (!child.data.trim()) {
          text += ' ';
          continue;
        }
      } else if (!(child instanceof Element) || !(isRendered(child) || isListedInput(child))) {
        continue;
      }
      if (walk.room <= text.length) walk.cut = true;
      if (walk.cut) return;
      if (!(child instanceof Element)) {
        if (shown) text += child.nodeValue;
      } else if (child.localName === 'br') {
        text += ' ';
      } else if (
        isInline(child) &&
        outlineRole(child) === 'generic' &&
        !matches(child, '[aria-label],[draggable=true]') &&
        !isListed(child)
      ) {
        visit(child);
      } else {
        flush();
        for (const node of outlineNodes(child, walk)) nodes.push(node);
      }
    }
  };
  visit(el);
  flush();
  return nodes;
}

/** A checkbox that styling has hidden is still worked through its label.
 * @param {Element} el @returns {boolean} */
function isListedInput(el) {
  return el instanceof HTMLInputElement && isListed(el);
}

/** The node for el, or its children's where it adds nothing to them.
 * @param {Element} el @param {OutlineWalk} walk @returns {OutlineNode[]} */
function outlineNodes(el, walk) {
  const role = outlineRole(el);
  if (role === 'iframe') return isVisible(el) ? [{ role, el, children: [] }] : [];
  const listed = isListed(el);
  if (!listed && !isVisible(el)) return isControl(el) ? [] : outlineChildren(el, walk);
  let children = fieldContents(el, walk) ?? outlineChildren(el, walk);
  const onlyText = children.length === 1 && children[0].role === 'text';
  const repeatsChildren = role === 'generic' || (/^(row|.*cell|.*header)$/.test(role) && !onlyText);
  let name = clip(
    repeatsChildren ? squeeze(el.getAttribute('aria-label') || el.getAttribute('title')) : nameOf(el),
    900,
  );
  if (matches(el, 'input[type=file]')) name ||= 'Choose File';
  const addsNothing =
    role === 'generic'
      ? children.length <= 1 && !onlyText && !matches(el, '[id]:empty,[draggable=true]')
      : role === 'img';
  if (addsNothing && !name && !listed) return children;
  if (onlyText && children[0].text === name && !TEXT_ROLES.has(role)) children = [];
  else walk.room -= name.length;
  if (role === 'link') children.unshift(...outlineLeaf('/url', clip(el.getAttribute('href') ?? '', 300), walk));
  walk.room -= LINE_COST;
  return [{ role, name, marks: outlineMarks(el, walk), el, children }];
}

/** The outline of an element, or with 0 of the document, a line for each node.
 * @param {number} number @param {number} room about how many characters to gather
 * @param {number} maxDepth @param {boolean} boxes
 * @returns {{lines: OutlineLine[], cut: boolean, partial: PartialNote[]}} */
function outline(number, room, maxDepth, boxes) {
  const walk = { room, cut: false, focused: focusedElement() };
  const roots = number ? outlineNodes(elementAt(number), walk) : outlineChildren(bodyElement(), walk);
  /** @type {OutlineLine[]} */
  const lines = [];
  /** @type {Map<Element, OutlineLine>} */
  const controls = new Map();
  /** @param {OutlineNode} node @param {number} depth */
  const add = ({ el, children, ...own }, depth) => {
    /** @type {OutlineLine} */
    const line = { depth, ...own };
    lines.push(line);
    if (el) {
      if (isControl(el) || listenedTo.has(el) || el.hasAttribute('onclick')) controls.set(el, line);
      else line.control = describe(el);
      line.pointer = startsPointerCursor(el);
      if (boxes) line.box = plainBox(boxOf(standIn(el)));
    }
    if (children.length === 1 && children[0].role === 'text') line.text = children[0].text;
    else if (depth < maxDepth) for (const child of children) add(child, depth + 1);
  };
  for (const root of roots) add(root, 0);
  // Described together, twins get the rows that tell when a list has reused one.
  const described = describeAll([...controls.keys()]);
  for (const [i, line] of [...controls.values()].entries()) line.control = described[i];
  return { lines, cut: walk.cut, partial: virtualListsUnder(number ? elementAt(number) : bodyElement()) };
}
