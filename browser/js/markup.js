// The page as it is rendered, written as HTML for the reader.

/** @param {string} text @returns {string} */
function escapeMarkup(text) {
  return /[&<>"]/.test(text) ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;') : text;
}

const KEPT_ATTRIBUTE = /^(id|class|role|aria-.*|alt|title|colspan|rowspan|lang|datetime|scope|start|type|name|rel|content|property|itemprop|data-lang.*)$/;

const VOID_TAGS = new Set(['area', 'br', 'col', 'embed', 'hr', 'img', 'input', 'link', 'meta', 'source', 'track', 'wbr']);

const BLOCK_TAG = /^(address|article|aside|blockquote|body|caption|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure|footer|form|h[1-6]|header|hr|legend|li|main|menu|nav|ol|p|pre|section|summary|table|tbody|td|tfoot|th|thead|tr|ul)$/;

const MAX_MARKUP = 24_000_000;

/** @param {string} address @returns {string} */
function absolute(address) {
  return URL.parse(address, document.baseURI)?.href ?? address;
}

/** @param {Element} el @returns {string} */
function attributeMarkup(el) {
  let markup = '';
  for (const name of el.getAttributeNames()) {
    const value = el.getAttribute(name) ?? '';
    if (name === 'href' || name === 'src') markup += ` ${name}="${escapeMarkup(value.startsWith('data:') ? 'data:,' : absolute(value))}"`;
    else if (KEPT_ATTRIBUTE.test(name) && /^[\w-]+$/.test(name)) markup += ` ${name}="${escapeMarkup(value)}"`;
  }
  if (el instanceof HTMLInputElement) {
    if (el.checked) markup += ' checked';
    if (!isConcealed(el)) markup += ` value="${escapeMarkup(el.value)}"`;
  }
  return markup;
}

/** Appends the rendered markup of el to out.
 * @param {Element} el @param {string[]} out @param {boolean} inPre */
function writeMarkup(el, out, inPre) {
  const style = getComputedStyle(el);
  if (UNRENDERED.has(el.localName) || style.display === 'none') return;
  const tag = /^[a-z][\w-]*$/.test(el.localName) && !/^(slot|iframe|xmp|plaintext|object|video|audio|canvas)$/.test(el.localName) ? el.localName : 'span';
  const shown = style.visibility === 'visible';
  if (el instanceof SVGSVGElement) {
    const label = el.getAttribute('aria-label') ?? el.querySelector('title')?.textContent;
    if (shown && label) out.push(`<svg aria-label="${escapeMarkup(label)}"></svg>`);
    return;
  }
  if (!shown && (VOID_TAGS.has(tag) || !el.firstElementChild) && !/^t[dh]$/.test(tag)) return;
  const inline = style.display === 'inline' || style.display === 'contents' || style.display.startsWith('inline-');
  const pre = /^(preserve|break-spaces)/.test(style.whiteSpaceCollapse);
  out.push(`<${tag}${attributeMarkup(el)}`);
  if (inline === BLOCK_TAG.test(tag) && style.display !== 'contents') out.push(` data-display="${inline ? 'inline' : 'block'}"`);
  out.push(pre && !inPre && tag !== 'pre' ? ' data-pre>' : tag === 'pre' ? '>\n' : '>');
  if (VOID_TAGS.has(tag)) return;
  const closed = el instanceof HTMLDetailsElement && !el.open;
  const opaque = style.contentVisibility === 'hidden' || /^(iframe|video|audio|canvas)$/.test(el.localName);
  if (el instanceof HTMLTextAreaElement) out.push(isConcealed(el) ? '' : escapeMarkup(el.value));
  else if (el instanceof HTMLSelectElement) out.push(...[...el.selectedOptions].map((option) => `<option>${escapeMarkup(option.label)}</option>`));
  else if (!opaque) {
    for (const child of flatChildren(el)) {
      if (child instanceof Element) {
        if (!closed || child.localName === 'summary') writeMarkup(child, out, pre);
      } else if (shown && !closed && child instanceof Text) out.push(escapeMarkup(child.data));
    }
  }
  out.push(`</${tag}>`);
}

/** The parents without which a parser would drop these tags. @type {Record<string, string[]>} */
const NEEDED_PARENTS = { td: ['table', 'tr'], th: ['table', 'tr'], tr: ['table'], tbody: ['table'], thead: ['table'], tfoot: ['table'], caption: ['table'], li: ['ul'] };

/** @returns {string} */
function headMarkup() {
  const tags = [...document.querySelectorAll('meta[content], link[rel=canonical], link[rel=alternate]')].map((el) => `<${el.localName}${attributeMarkup(el)}>`);
  const data = [...document.querySelectorAll('script[type="application/ld+json" i]')]
    .map((el) => `<script type="application/ld+json">${el.textContent?.replaceAll('<', '\\u003c')}</script>`);
  return `<title>${escapeMarkup(document.title)}</title>${tags.join('')}${data.join('')}`;
}

/** The page as it is rendered, as HTML.
 * @param {SelectorStep[] | null} steps @returns {{html: string, url: string, title: string}} */
function serialize(steps) {
  const matched = new Set(matchesOrBody(steps));
  const roots = [...matched].filter((el) => isRendered(el) && !flatClosest(flatParent(el), (at) => matched.has(at)));
  if (steps && !roots.length) throw new Refusal('not_visible', 'the selector matches only hidden elements. Open what holds them first');
  const out = [`<html lang="${escapeMarkup(document.documentElement?.getAttribute('lang') ?? '')}"><head>${steps ? '' : headMarkup()}</head><body>`];
  /** @type {string[]} */
  let parents = [];
  for (const root of [...roots, null]) {
    const needed = (root && NEEDED_PARENTS[root.localName]) ?? (root && steps && isInline(root) ? ['div'] : []);
    if (needed.join() !== parents.join() || needed[0] === 'div') {
      out.push(...parents.toReversed().map((tag) => `</${tag}>`), ...needed.map((tag) => `<${tag}>`));
    }
    parents = needed;
    if (root) writeMarkup(root, out, false);
  }
  const html = `${out.join('')}</body></html>`;
  if (html.length > MAX_MARKUP) throw new Refusal('too_large', `the page has over ${MAX_MARKUP} characters of markup. Read a part of it with a selector`);
  return { html, url: location.href, title: document.title };
}
