// Walks a page in reading order, and finds the text that stands between its controls.

/** A run of text that no block or control interrupts. `el` is the element around its first node, and `level` is that
 * of the heading which it is in. A heading that begins with a control is one passage of all its text. `part` counts
 * the passages that a very long text node has given before this one.
 * @typedef {{el: Element, first: Node, last: Node, text: string, level: number, part?: number}} Passage */

/** An element that the walk is inside, with what holds for the text directly in it. `given` is what control lines say
 * of that text, without spaces. `muted` is inherited, and `drawn` is not. `gap` is what parts the element from its
 * neighbours, where '\n' ends a passage. `clipped` is set inside a box that hides its contents, and says whether
 * that box or one in it is positioned.
 * @typedef {{el: Element, level: number, given: string | null, muted: boolean, drawn: boolean, inCell: boolean,
 *   clipped: '' | 'static' | 'positioned', gap: string, children: Node[], next: number}} OpenElement */

/** The length past which a passage ends, so that no answer of the script is huge. */
const MAX_PASSAGE = 200_000;
const CELL_GAP = ' | ';
/** Text that squeezing would change. */
const UNTIDY = /^ | $| {2}|[^\S ]|[\u200b\u00ad]/;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** Anything but spaces, the punctuation that stands between links, and the glyphs of icon fonts. */
const MEANINGFUL = /[^\s\p{Co}|,;:.·•»«›‹()[\]/]/u;

const HEADING_LEVELS = new Map([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, level]));
/** Elements that end a passage unless they are inline. */
const PLAIN_BLOCK_TAGS = new Set([
  ...HEADING_LEVELS.keys(),
  ...'p li ul ol dl dt dd pre tr section article'.split(' '),
]);
/** Elements whose child nodes are not drawn as their text. */
const TEXTLESS_TAGS = new Set(['textarea', 'iframe', 'video', 'audio', 'canvas', 'select', 'object']);
const DRAWN = { opacityProperty: true, visibilityProperty: true };
/** @type {Node[]} */
const NO_CHILDREN = [];

/** @param {string} text @returns {string} */
function withoutSpaces(text) {
  return text.replace(/[\s\u200b\u00ad]+/g, '');
}

/** @param {Element} el @returns {number} the level of a heading, or 0 */
function headingLevel(el) {
  const byTag = HEADING_LEVELS.get(el.localName) ?? 0;
  if (!byTag && el.getAttribute('role') !== 'heading') return 0;
  const stated = Number(el.getAttribute('aria-level'));
  return Number.isInteger(stated) && stated > 0 && stated < 100 ? stated : byTag || 2;
}

/** @param {Element} el @param {string} display @param {boolean} inCell @returns {string} */
function gapAround(el, display, inCell) {
  if (display === 'table-cell') return CELL_GAP;
  if (/^(inline|ruby|math)/.test(display) || el.parentElement instanceof MathMLElement) return ' ';
  // A table's row stays one line, though its cells wrap their text in blocks.
  return inCell && /^(div|span|p)$/.test(el.localName) && el.parentElement?.childElementCount === 1 ? ' ' : '\n';
}

/** Whether a block hides its text by clipping it or by standing off the page, as text for screen readers does.
 * @param {Element} el @param {CSSStyleDeclaration} style @returns {boolean} */
function hidesItsText(el, style) {
  if (el.clientHeight <= 1 || el.clientWidth <= 1) {
    if (style.overflow !== 'visible' && el instanceof HTMLElement && el !== bodyElement()) return true;
  }
  const position = style.position;
  if (position !== 'absolute' && position !== 'fixed') return false;
  const box = el.getBoundingClientRect();
  const isFarOff = Math.min(parseFloat(style.left), parseFloat(style.top)) <= -999;
  const isOffThePage = isFarOff && (box.right + scrollX < 0 || box.bottom + scrollY < 0);
  const isScaledAway = (box.width === 0 || box.height === 0) && el.clientWidth * el.clientHeight > 0;
  if (isScaledAway || isLeftOfPage(el, box)) return true;
  return isOffThePage || /^rect\([01]px, [01]px, [01]px, [01]px\)$/.test(style.clip);
}

/** What clips the text in el. A toast or a popup may be positioned out of a parent that has no size.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {OpenElement['clipped']} outer
 * @returns {OpenElement['clipped']} */
function clippingIn(el, style, outer) {
  const escapes = outer && (style.position === 'fixed' || (style.position === 'absolute' && outer === 'static'));
  const inherited = escapes ? '' : outer;
  if (!inherited && !hidesItsText(el, style)) return '';
  return style.position === 'static' ? inherited || 'static' : 'positioned';
}

/** Gathers text nodes into passages. */
class PassageBuilder {
  /** @type {(Passage & {given: string | null}) | null} */
  open = null;
  gap = '';

  /** @param {Node} node @param {string} data its text @param {OpenElement} parent */
  add(node, data, parent) {
    if (parent.muted || parent.clipped || !parent.drawn) return;
    if (this.open) {
      this.open.text += this.gap && /\S/.test(data) ? this.gap + data : data;
      this.open.last = node;
    } else if (/\S/.test(data)) {
      this.open = { el: parent.el, first: node, last: node, text: data, level: parent.level, given: parent.given };
    }
    if (this.gap && /\S/.test(data)) this.gap = '';
  }

  /** Gives a text that is too long for one passage as several, which end with a line or a word where they can.
   * @param {Text} node @param {OpenElement} parent @returns {Generator<Passage>} */
  *addInParts(node, parent) {
    let rest = node.data;
    for (let part = 0; rest; part++) {
      const most = clip(rest, MAX_PASSAGE);
      const end = most === rest ? 0 : most.lastIndexOf('\n') + 1 || most.lastIndexOf(' ') + 1;
      const text = end ? most.slice(0, end) : most;
      rest = rest.slice(text.length);
      this.add(node, text, parent);
      const passage = this.end();
      if (passage) yield { ...passage, part };
    }
  }

  /** Notes the edge of an element, and returns the passage that this ends.
   * @param {string} gap @returns {Passage | null} */
  edge(gap) {
    if (gap === '\n' || this.isFull()) return this.end();
    if (gap.length > this.gap.length) this.gap = gap;
    return null;
  }

  /** @returns {boolean} */
  isFull() {
    return this.open !== null && this.open.text.length > MAX_PASSAGE;
  }

  /** @returns {Passage | null} the passage so far, unless it says nothing new */
  end() {
    const passage = this.open;
    this.open = null;
    if (!passage || !MEANINGFUL.test(passage.text)) return null;
    const keepsLines = passage.text.includes('\n') && styleOf(passage.el).whiteSpaceCollapse !== 'collapse';
    if (keepsLines) passage.text = passage.text.replace(/^\s*\n/, '').trimEnd();
    else if (UNTIDY.test(passage.text)) passage.text = squeeze(passage.text);
    if (passage.given === null) return passage.text ? passage : null;
    const isGiven = passage.given.includes(withoutSpaces(passage.text.replaceAll(CELL_GAP, '')));
    return isGiven || !WORD_CHARACTER.test(passage.text) ? null : passage;
  }
}

/** For an element that fails the quick test of being drawn, as one with `display: contents` does.
 * @param {Element} el @returns {boolean} */
function isTextDrawnWithoutBox(el) {
  const boxed = flatClosest(el, (at) => at.checkVisibility());
  return boxed !== null && boxed.checkVisibility({ opacityProperty: true }) && showsOwnText(el);
}

/** Reads how an element's layout bears on its text.
 * @param {OpenElement} open @param {string} tag @param {boolean} isPlain whether the element has no attributes */
function readLayout(open, tag, isPlain) {
  const el = open.el;
  const style = styleOf(el);
  const display = style.display;
  if (display === 'inline' || display === 'contents') {
    open.gap = tag === 'br' ? '\n' : '';
    return;
  }
  const isBlock = PLAIN_BLOCK_TAGS.has(tag) && !(open.inCell && tag === 'p');
  if (isBlock && !open.clipped && (isPlain || (style.position === 'static' && el.clientHeight > 1))) return;
  if (!isBlock) open.gap = gapAround(el, display, open.inCell);
  open.inCell ||= display === 'table-cell';
  if (open.clipped || !isPlain) open.clipped = clippingIn(el, style, open.clipped);
  // A drawn editor's text is the value of its hidden field.
  open.muted ||= !isPlain && matches(el, DRAWN_EDITOR);
  open.drawn &&= isPlain || (style.fontSize !== '0px' && style.contentVisibility !== 'hidden');
}

/** @param {Element} el @param {{listed: boolean, drawn: boolean}} state @param {OpenElement} outer
 * @param {ControlNotes} notes @returns {OpenElement} */
function openElement(el, { listed, drawn }, outer, notes) {
  if (outer.muted || (listed && notes.saysAllOf(el))) {
    return { ...outer, el, muted: true, gap: listed ? '\n' : '', children: NO_CHILDREN, next: 0 };
  }
  const tag = el.localName;
  const isPlain = !el.hasAttributes();
  const ownLevel = isPlain ? (HEADING_LEVELS.get(tag) ?? 0) : headingLevel(el);
  const isFolded = tag === 'details' && !el.hasAttribute('open');
  /** @type {OpenElement} */
  const open = {
    el,
    level: ownLevel || outer.level,
    given: outer.given,
    muted: outer.muted || TEXTLESS_TAGS.has(tag) || (listed && isConcealed(el)),
    drawn: !isFolded && (drawn || isTextDrawnWithoutBox(el)),
    inCell: outer.inCell,
    clipped: outer.clipped,
    gap: '\n',
    children: NO_CHILDREN,
    next: 0,
  };
  readLayout(open, tag, isPlain);
  if (!isPlain && mayBeSizer(el)) notes.sizers.push(el);
  const mayBeLabel = !ownLevel && (!isPlain || tag === 'label');
  const control = listed ? el : mayBeLabel && notes.labelledBy(el);
  if (control && !frameIds.has(control)) open.given = (outer.given ?? '') + notes.wordsOf(control);
  if (control || ownLevel) open.gap = '\n';
  return open;
}

/** What a walk starts inside: its root may be in a heading or a control.
 * @param {Element} root @param {ControlNotes} notes @returns {OpenElement} */
function surroundingsOf(root, notes) {
  const parent = flatParent(root);
  const heading = flatClosest(parent, headingLevel);
  const control = notes.scope ? null : flatClosest(parent, (at) => isControl(at) && isListed(at));
  return {
    el: root,
    level: heading ? headingLevel(heading) : 0,
    given: control && notes.wordsOf(control),
    muted: flatClosest(parent, isConcealed) !== null,
    drawn: false,
    inCell: false,
    clipped: '',
    gap: '\n',
    children: [root],
    next: 0,
  };
}

/** Gives a heading all its text, so that the rest of that makes no more passages.
 * @param {Passage} heading @param {OpenElement[]} path @returns {boolean} whether it has any */
function readWholeHeading(heading, path) {
  heading.text = squeeze(flatText(heading.el, MAX_PASSAGE, isConcealed));
  const given = withoutSpaces(heading.text);
  for (const open of path) {
    if (open.level) open.given = (open.given ?? '') + given;
  }
  return WORD_CHARACTER.test(heading.text);
}

/** The listed elements, frame owners and passages under a root, in reading order.
 * @param {Element} root @param {ControlNotes} notes
 * @param {ScreenContent | null} content keeps the walk near the viewport @returns {Generator<Element | Passage>} */
function* itemsUnder(root, notes, content) {
  const builder = new PassageBuilder();
  const path = [surroundingsOf(root, notes)];
  /** A heading that has given no passage yet. @type {Passage | null} */
  let heading = null;
  while (path.length) {
    const parent = path[path.length - 1];
    const node = parent.next < parent.children.length ? parent.children[parent.next] : null;
    parent.next++;
    let ended = null;
    let listed = false;
    if (!node) {
      path.pop();
      ended = builder.edge(parent.gap);
      if (heading?.el === parent.el) heading = null;
    } else if (content?.distant.has(node)) {
      ended = builder.end();
    } else if (node instanceof Element) {
      const drawn = node.checkVisibility(DRAWN);
      if (!drawn && !isRendered(node) && node.localName !== 'input') continue;
      listed = frameIds.has(node) ? isVisible(node) : notes.lists(node);
      const open = openElement(node, { listed, drawn }, parent, notes);
      ended = builder.edge(open.gap);
      path.push(open);
      const text = holdsOnlyText(node) ? node.textContent : null;
      if (text !== null && text.length <= MAX_PASSAGE) builder.add(node, text, open);
      else if (node.localName !== 'select') open.children = content?.childrenOf(node) ?? memoized(flatChildren, node);
      const startsHeading = open.level > 0 && parent.level === 0 && open.given === null;
      if (startsHeading) heading = { el: node, first: node, last: node, text: '', level: open.level };
    } else if (node instanceof Text) {
      const text = node.data;
      if (text.length > MAX_PASSAGE) yield* builder.addInParts(node, parent);
      else builder.add(node, text, parent);
      if (builder.isFull()) ended = builder.end();
    }
    if (ended) {
      if (ended.level) heading = null;
      yield ended;
    }
    if (listed) {
      if (heading && readWholeHeading(heading, path)) yield heading;
      heading = null;
      yield /** @type {Element} */ (node);
    }
  }
}
