// Writes the page, as it is rendered, as HTML for the reader.

const MAX_MARKUP = 24_000_000;

/** These attributes are kept, with every aria-* and data-lang* one. */
const KEPT_ATTRIBUTES = new Set([
  'id',
  'class',
  'role',
  'alt',
  'title',
  'colspan',
  'rowspan',
  'lang',
  'datetime',
  'scope',
  'start',
  'reversed',
  'type',
  'name',
  'rel',
  'content',
  'property',
  'itemprop',
  'itemtype',
]);

const VOID_TAGS = new Set([
  'area',
  'br',
  'col',
  'embed',
  'hr',
  'img',
  'input',
  'link',
  'meta',
  'source',
  'track',
  'wbr',
]);

const BLOCK_TAGS = new Set([
  'address',
  'article',
  'aside',
  'blockquote',
  'body',
  'caption',
  'dd',
  'details',
  'dialog',
  'div',
  'dl',
  'dt',
  'fieldset',
  'figcaption',
  'figure',
  'footer',
  'form',
  'h1',
  'h2',
  'h3',
  'h4',
  'h5',
  'h6',
  'header',
  'hr',
  'legend',
  'li',
  'main',
  'menu',
  'nav',
  'ol',
  'p',
  'pre',
  'section',
  'summary',
  'table',
  'tbody',
  'td',
  'tfoot',
  'th',
  'thead',
  'tr',
  'ul',
]);

/** These are written as spans, since a parser or a converter would treat their content specially. */
const TAGS_WRITTEN_AS_SPANS = new Set([...FALLBACK_HOLDERS, 'slot', 'xmp', 'plaintext', 'object', 'frameset', 'frame']);

/** Holds a frame's place in the markup. No text can pass for it, since all text is escaped. */
const FRAME_MARK = '<!--frame-->';

/** The frames whose marks the markup has so far. @type {Element[]} */
let markedFrames = [];

/** A parser drops these tags unless they have these parents. @type {Record<string, string[]>} */
const NEEDED_PARENTS = {
  td: ['table', 'tr'],
  th: ['table', 'tr'],
  tr: ['table'],
  tbody: ['table'],
  thead: ['table'],
  tfoot: ['table'],
  caption: ['table'],
  li: ['ul'],
};

/** @param {string} text @returns {string} */
function escapeMarkup(text) {
  if (!/[&<>"]/.test(text)) return text;
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
}

/** @param {string} address @returns {string} */
function absolute(address) {
  return URL.parse(address, document.baseURI)?.href ?? address;
}

/** @param {string} name @param {string} address @returns {string} */
function addressMarkup(name, address) {
  return ` ${name}="${escapeMarkup(address.startsWith('data:') ? 'data:,' : absolute(address))}"`;
}

/** @param {Element} el @returns {string} */
function attributeMarkup(el) {
  let markup = '';
  for (const name of el.getAttributeNames()) {
    const value = el.getAttribute(name) ?? '';
    if (name === 'href' || name === 'src') {
      if (name === 'href' || !(el instanceof HTMLImageElement)) markup += addressMarkup(name, value);
    } else if (KEPT_ATTRIBUTES.has(name) || /^(aria-|data-lang)[\w-]*$/.test(name)) {
      markup += ` ${name}="${escapeMarkup(value)}"`;
    }
  }
  const source = el instanceof HTMLImageElement ? imageAddress(el) : '';
  if (source) markup += addressMarkup('src', source);
  if (el instanceof HTMLLIElement && el.hasAttribute('value')) markup += ` value="${el.value}"`;
  if (el instanceof HTMLInputElement) {
    if (el.checked) markup += ' checked';
    if (!isConcealed(el)) markup += ` value="${escapeMarkup(el.value)}"`;
  }
  return markup;
}

/** Names the tag that an element is written with.
 * @param {Element} el @returns {string} */
function markupTag(el) {
  const name = el.localName;
  // An XML element may share its name with one that means something else in HTML, such as title or link.
  if (!(el instanceof HTMLElement)) return 'span';
  // A frame's body goes inside that of its page.
  if (name === 'body' && self !== top) return 'div';
  return /^[a-z][\w-]*$/.test(name) && !TAGS_WRITTEN_AS_SPANS.has(name) ? name : 'span';
}

/** Marks an element whose layout disagrees with its tag.
 * @param {string} tag @param {string} display @returns {string} */
function displayMarkup(tag, display) {
  if (display === 'contents') return '';
  const inline = display === 'inline' || display.startsWith('inline-');
  if (inline !== BLOCK_TAGS.has(tag)) return '';
  return inline ? ' data-display="inline"' : ' data-display="block"';
}

/** Appends the rendered markup of el to out.
 * @param {Element} el @param {string[]} out @param {boolean} inPre */
function writeMarkup(el, out, inPre) {
  const style = getComputedStyle(el);
  const display = style.display;
  if ((UNRENDERED.has(el.localName) && el instanceof HTMLElement) || display === 'none') return;
  const tag = markupTag(el);
  const shown = style.visibility === 'visible';
  if (frameIds.has(el)) {
    if (!isVisible(el)) return;
    markedFrames.push(el);
    out.push(`<section>${FRAME_MARK}</section>`);
    return;
  }
  if (el instanceof SVGElement) {
    writeDrawing(el, out);
    return;
  }
  if (el instanceof MathMLElement) {
    const marker = display === 'math' ? '' : ' data-display="block"';
    out.push(`<span${marker}>${escapeMarkup(formulaText(el))}</span>`);
    return;
  }
  // A hidden element may have visible children, and a hidden cell still holds its column's place.
  const isLeaf = VOID_TAGS.has(tag) || !el.firstElementChild;
  if (!shown && isLeaf && tag !== 'td' && tag !== 'th') return;

  const pre = /^(preserve|break-spaces)/.test(style.whiteSpaceCollapse);
  const preMarker = pre && !inPre && tag !== 'pre' ? ' data-pre' : '';
  const markers = displayMarkup(tag, display) + layoutMarkup(el, style, display) + preMarker;
  out.push(`<${tag}${attributeMarkup(el)}${markers}>`);
  if (VOID_TAGS.has(tag)) return;
  // A parser drops the first line break of a pre, which must not be the content's own.
  if (tag === 'pre') out.push('\n');
  if (el instanceof HTMLTextAreaElement) {
    if (!isConcealed(el)) out.push(escapeMarkup(el.value));
  } else if (el instanceof HTMLSelectElement) {
    for (const option of el.selectedOptions) out.push(`<option>${escapeMarkup(option.label)}</option>`);
  } else if (style.contentVisibility !== 'hidden' && !FALLBACK_HOLDERS.has(el.localName)) {
    writeChildren(el, out, shown, pre);
  }
  out.push(`</${tag}>`);
}

/** Appends the rendered markup of el's children to out. A closed details element shows its summary alone.
 * @param {Element} el @param {string[]} out @param {boolean} shown @param {boolean} inPre */
function writeChildren(el, out, shown, inPre) {
  const closed = el instanceof HTMLDetailsElement && !el.open;
  for (const child of readingOrder(el)) {
    if (child instanceof Element) {
      if (!closed || child.localName === 'summary') writeMarkup(child, out, inPre);
    } else if (shown && !closed && child instanceof Text) {
      out.push(escapeMarkup(child.data));
    }
  }
}

/** @returns {string} */
function headMarkup() {
  const tags = [...document.querySelectorAll('meta[content], link[rel=canonical], link[rel=alternate]')].map(
    (el) => `<${el.localName}${attributeMarkup(el)}>`,
  );
  const data = [...document.querySelectorAll('script[type="application/ld+json" i]')].map(
    (el) => `<script type="application/ld+json">${el.textContent?.replaceAll('<', '\\u003c')}</script>`,
  );
  return `<title>${escapeMarkup(document.title)}</title>${tags.join('')}${data.join('')}`;
}

/** Appends each root to out, inside the parents that it needs. Neighbours that need the same parents share them,
 * so that matched rows make one table.
 * @param {Element[]} roots @param {string[]} out @param {boolean} selected Whether a selector chose the roots. */
function writeRoots(roots, out, selected) {
  /** @type {string[]} */
  let open = [];
  const closeParents = () => out.push(...open.toReversed().map((tag) => `</${tag}>`));
  for (const root of roots) {
    // Each inline match gets a line of its own.
    const needed = NEEDED_PARENTS[root.localName] ?? (selected && isInline(root) ? ['div'] : []);
    if (needed.join() !== open.join() || needed[0] === 'div') {
      closeParents();
      out.push(...needed.map((tag) => `<${tag}>`));
    }
    open = needed;
    writeMarkup(root, out, false);
  }
  closeParents();
}

/** Returns the page, or what a selector matches in it, as HTML that holds only what is rendered.
 * @param {SelectorStep[] | null} steps @param {boolean} isPart whether it goes into the markup of its parent
 * @returns {Reading} */
function serialize(steps, isPart) {
  const pdf = pdfReading();
  if (pdf) return pdf;
  const matched = new Set(matchesOrBody(steps));
  const roots = [...matched].filter((el) => isRendered(el) && !flatClosest(flatParent(el), (at) => matched.has(at)));
  if (steps && !roots.length) {
    throw new Refusal('not_visible', 'the selector matches only hidden elements. Open what holds them first');
  }
  const lang = escapeMarkup(document.documentElement?.getAttribute('lang') ?? '');
  const out = isPart ? [] : [`<html lang="${lang}"><head>${steps ? '' : headMarkup()}</head><body>`];
  markedFrames = [];
  writeRoots(roots, out, Boolean(steps));
  const frames = markedFrames.splice(0).map(shownFrame);
  const html = out.join('') + (isPart ? '' : '</body></html>');
  if (html.length > MAX_MARKUP) {
    const advice = 'Read a part of it with a selector';
    throw new Refusal('too_large', `the page has over ${MAX_MARKUP} characters of markup. ${advice}`);
  }
  const partial = partialNotes(roots);
  return { pieces: html.split(FRAME_MARK), frames, partial, url: location.href, title: document.title };
}
