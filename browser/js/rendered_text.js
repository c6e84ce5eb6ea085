// Writes an element's text as innerText does, with what that leaves out or garbles: shadow trees, frames, drawings,
// formulas, and what `content-visibility: auto` has yet to draw.

/** Joins runs of text by the rules of white space. A frame ends one piece of the text and begins the next. */
class TextLayout {
  /** @type {string[]} */
  pieces = [];
  /** @type {Element[]} */
  frames = [];
  /** @type {string[]} */
  runs = [];
  breaksDue = 0;
  spaceDue = false;
  /** Whether a collapsible space would be dropped here, as it is at the start of a line. */
  dropsSpace = true;

  /** @param {string} text It is written as it is. */
  write(text) {
    if (!text) return;
    if (this.breaksDue && this.runs.length) this.runs.push('\n'.repeat(this.breaksDue));
    else if (this.spaceDue) this.runs.push(' ');
    this.runs.push(text);
    this.breaksDue = 0;
    this.spaceDue = false;
    this.dropsSpace = text.endsWith('\n');
  }

  /** @param {string} text Its white space collapses. */
  words(text) {
    const collapsed = text.replace(/[ \t\r\n]+/g, ' ');
    if (collapsed.startsWith(' ')) this.space();
    this.write(collapsed.replace(/^ | $/g, ''));
    if (collapsed.endsWith(' ')) this.space();
  }

  space() {
    this.spaceDue = !this.dropsSpace;
  }

  /** @param {string} separator A line break or a tab, which swallows the spaces around it. */
  separate(separator) {
    this.spaceDue = false;
    this.write(separator);
    this.dropsSpace = true;
  }

  /** @param {number} count Where several blocks meet, the highest count wins. */
  breakLines(count) {
    this.breaksDue = Math.max(this.breaksDue, count);
    this.spaceDue = false;
    this.dropsSpace = true;
  }

  endPiece() {
    this.pieces.push(this.runs.join(''));
    this.runs = [];
    this.breakLines(0);
  }

  /** @returns {string} the character that the next text will follow */
  lastCharacter() {
    return this.spaceDue || this.dropsSpace ? ' ' : (this.runs.at(-1)?.at(-1) ?? ' ');
  }
}

/** Applies text-transform.
 * @param {string} text @param {string} transform @param {Element} el @param {string} before @returns {string} */
function transformedText(text, transform, el, before) {
  if (transform === 'none') return text;
  // These are the languages with case rules of their own.
  const language = /^(tr|az|el|lt)\b/i.exec(
    flatClosest(el, (at) => at.hasAttribute('lang'))?.getAttribute('lang') ?? '',
  );
  const locale = language?.[0] ?? 'en';
  if (transform.includes('uppercase')) return text.toLocaleUpperCase(locale);
  if (transform.includes('lowercase')) return text.toLocaleLowerCase(locale);
  if (!transform.includes('capitalize')) return text;
  const words = [...new Intl.Segmenter(locale, { granularity: 'word' }).segment(before + text)];
  const capitalized = words.map(({ segment, index }) =>
    index === 0 ? segment : segment.replace(/^./u, (letter) => letter.toLocaleUpperCase(locale)),
  );
  return capitalized.join('').slice(before.length);
}

/** Writes the text of one element and of all that it holds. */
class TextWriter {
  layout = new TextLayout();
  /** The elements whose innerText is of no use. @type {Set<Element>} */
  unusual = new Set();
  /** The elements around those. @type {Set<Element>} */
  holders = new Set();
  /** The block whose first letter is yet to be written. @type {Element | null} */
  openedBlock = null;

  /** @param {Element} root @param {Map<Element, string>} substitutes Texts that stand for elements. */
  constructor(root, substitutes) {
    this.substitutes = substitutes;
    for (const el of [root, ...root.querySelectorAll('*')]) {
      if (!substitutes.has(el) && !defeatsInnerText(el)) continue;
      this.unusual.add(el);
      for (let at = composedParent(el); at && !this.holders.has(at); at = composedParent(at)) this.holders.add(at);
    }
    const isUndrawn = root.checkVisibility() && !root.checkVisibility({ contentVisibilityAuto: true });
    if (isUndrawn || !(root instanceof HTMLElement)) this.unusual.add(root);
  }

  /** @param {Element} el @param {boolean} byHand Whether innerText is of no use around it. */
  content(el, byHand) {
    const { layout } = this;
    const substitute = this.substitutes.get(el);
    if (substitute !== undefined) {
      layout.write(substitute);
    } else if (frameIds.has(el)) {
      if (!isVisible(el)) return;
      layout.frames.push(el);
      layout.endPiece();
    } else if (el instanceof MathMLElement) {
      layout.words(formulaText(el));
    } else if (el instanceof HTMLSelectElement) {
      for (const option of showsOwnText(el) ? el.options : []) this.block(1, () => layout.words(option.text));
    } else {
      this.children(el, byHand || this.unusual.has(el));
    }
  }

  /** @param {Element} el @param {boolean} byHand */
  children(el, byHand) {
    const shown = showsOwnText(el) && !(el instanceof SVGElement && !holdsSvgText(el));
    for (const child of readingOrder(el)) {
      if (child instanceof Text && shown) this.text(child.data, el);
      else if (child instanceof Element && isRendered(child) && !isSvgTemplate(child)) this.element(child, byHand);
    }
  }

  /** @param {number} breaks @param {() => void} fill */
  block(breaks, fill) {
    this.layout.breakLines(breaks);
    fill();
    this.layout.breakLines(breaks);
  }

  /** @param {Element} el @param {boolean} byHand */
  element(el, byHand) {
    const { layout } = this;
    const display = getComputedStyle(el).display;
    if (el instanceof HTMLBRElement) {
      layout.separate('\n');
    } else if (display === 'inline' || display === 'contents' || display === 'ruby') {
      const standsApart = el instanceof SVGSVGElement || isPlacedSvgText(el);
      if (standsApart) layout.space();
      this.content(el, byHand);
      if (standsApart) layout.space();
    } else if (display.startsWith('inline') || display === 'math') {
      this.inlineBox(el, byHand);
    } else if (display === 'table-cell') {
      this.boxContent(el, byHand);
      if (bare(el).nextElementSibling) layout.separate('\t');
    } else {
      this.block(el instanceof HTMLParagraphElement ? 2 : 1, () => this.boxContent(el, byHand));
    }
  }

  /** A box within a line drops the spaces at its own edges.
   * @param {Element} el @param {boolean} byHand */
  inlineBox(el, byHand) {
    const { layout } = this;
    // Web components have no white space between them, though their margins keep their words apart.
    const isComponent = el.shadowRoot instanceof ShadowRoot || el.getRootNode() instanceof ShadowRoot;
    if (isComponent) layout.space();
    if (layout.spaceDue) layout.separate(' ');
    layout.dropsSpace = true;
    this.boxContent(el, byHand);
    layout.spaceDue = false;
    layout.dropsSpace = /\s/.test(layout.runs.at(-1)?.at(-1) ?? ' ');
    if (isComponent) layout.space();
  }

  /** @param {Element} el @param {boolean} byHand */
  boxContent(el, byHand) {
    if (!byHand && el instanceof HTMLElement && !this.unusual.has(el) && !this.holders.has(el)) {
      this.openedBlock = null;
      this.layout.write(bare(el).innerText);
      return;
    }
    if (getComputedStyle(el, '::first-letter').textTransform !== getComputedStyle(el).textTransform) {
      this.openedBlock = el;
    }
    this.content(el, byHand);
    if (this.openedBlock === el) this.openedBlock = null;
  }

  /** @param {string} data @param {Element} parent */
  text(data, parent) {
    const { layout, openedBlock } = this;
    const style = getComputedStyle(parent);
    let text = transformedText(data, style.textTransform, parent, layout.lastCharacter());
    if (openedBlock && /\S/.test(text)) {
      const transform = getComputedStyle(openedBlock, '::first-letter').textTransform;
      text = text.replace(/[\p{L}\p{N}]/u, (letter) => transformedText(letter, transform, parent, ' '));
      this.openedBlock = null;
    }
    if (masksText(style)) {
      text = text.replace(/./gsu, '•');
    }
    if (style.whiteSpaceCollapse === 'collapse') {
      layout.words(text);
    } else if (style.whiteSpaceCollapse === 'preserve-breaks') {
      text.split('\n').forEach((line, index) => {
        if (index > 0) layout.separate('\n');
        layout.words(line);
      });
    } else if (/\S/.test(text) || !/flex|grid|table(?!-c)/.test(style.display)) {
      layout.write(text);
    }
  }
}

/** @param {Element} el @returns {boolean} */
function defeatsInnerText(el) {
  if (el.shadowRoot instanceof ShadowRoot || el instanceof HTMLSlotElement || frameIds.has(el)) return true;
  if (el instanceof SVGElement) return el instanceof SVGSVGElement && el.querySelector('text') !== null;
  if (!(el instanceof HTMLElement) || isUnorderedLines(el)) return true;
  return getComputedStyle(el).contentVisibility === 'auto' && !el.innerText;
}

/** Monaco keeps its lines in the order in which it drew them.
 * @param {Element} el @returns {boolean} */
function isUnorderedLines(el) {
  return el.className === 'view-lines monaco-mouse-cursor-text' || el.className === 'view-lines';
}

/** @param {Element} el @returns {Node[]} */
function readingOrder(el) {
  return isUnorderedLines(el) ? fromTheTop([...el.children]) : flatChildren(el);
}

/** The text under root, in pieces between which its visible frames stand.
 * @param {Element} root @param {Map<Element, string>} substitutes @returns {{pieces: string[], frames: Element[]}} */
function textAroundFrames(root, substitutes = new Map()) {
  const writer = new TextWriter(root, substitutes);
  writer.boxContent(root, false);
  writer.layout.endPiece();
  return writer.layout;
}

/** @param {Element} el @returns {string} */
function renderedText(el) {
  return textAroundFrames(el).pieces.join('\n');
}
