// Reads a page's content: text, the rendered markup, rows, and the signs of a challenge.

/** @param {SelectorStep[] | null} steps @returns {Element[]} */
function matchesOrBody(steps) {
  const found = steps ? queryAll(steps) : [bodyElement()];
  if (!found.length) throw new Refusal('not_found', 'the selector matches nothing. Check it against a snapshot, or wait_for the element first');
  return found;
}

/** @param {SelectorStep[] | null} steps @param {number} limit @returns {{text: string, length: number}} */
function readText(steps, limit) {
  const text = renderedText(matchesOrBody(steps)[0]);
  return { text: clip(text, limit), length: text.length };
}

/** @param {string} text @returns {boolean} */
function showsText(text) {
  return textTest({ op: '*=', value: text, ignoreCase: true })(squeeze(renderedText(bodyElement())));
}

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

/** @typedef {{steps: SelectorStep[] | null, attr: string, all: boolean}} RowField */

/** @param {Element} el @param {string} attr @returns {string | null} */
function cellValue(el, attr) {
  if (!attr) return squeeze(el instanceof HTMLInputElement ? (isConcealed(el) ? '' : el.value) : renderedText(el) || el.getAttribute('alt'));
  const value = el.getAttribute(attr);
  return value !== null && /^(href|src|action|poster)$/i.test(attr) ? absolute(value.trim()) : value;
}

/** Each row's values, with its element's number and its place in whatever scrolls it.
 * @param {SelectorStep[]} rows @param {RowField[]} fields @param {number} limit
 * @returns {{node: number, top: number, values: (string | string[] | null)[]}[]} */
function readRows(rows, fields, limit) {
  const found = queryAll(rows).filter(isRendered).slice(0, limit);
  const scroller = found.length ? scrollerOf(found[0]) : null;
  const origin = scroller ? (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().y) - scroller.scrollTop : 0;
  return found.map((row) => ({
    node: numberOf(row),
    top: Math.round(row.getBoundingClientRect().y - origin),
    values: fields.map(({ steps, attr, all }) => {
      let cells = steps ? queryAll(steps, row) : [row];
      if (!cells.length && steps?.length === 1 && steps[0].engine === 'css' && row.matches(steps[0].value)) cells = [row];
      const values = (all ? cells : cells.slice(0, 1)).flatMap((cell) => cellValue(cell, attr) ?? []);
      return all ? values : values[0] ?? null;
    }),
  }));
}

/** @param {Element} el @returns {Element} */
function scrollerOf(el) {
  const scrolls = (/** @type {Element} */ at) => at.scrollHeight > at.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(at).overflowY) &&
    at !== document.documentElement && (at !== document.body || getComputedStyle(document.documentElement).overflowY !== 'visible');
  return flatClosest(flatParent(el), scrolls) ?? document.scrollingElement ?? bodyElement();
}

/** Scrolls the rows' container by most of a screen, so that a virtual list skips none.
 * @param {SelectorStep[]} rows @param {boolean} toTop @returns {Promise<boolean>} whether it moved */
async function scrollRows(rows, toTop) {
  const found = queryAll(rows).filter(isRendered);
  const scroller = scrollerOf(found[0] ?? bodyElement());
  const before = scroller.scrollTop;
  const edge = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().y;
  // Rows that are in the page already have been read, so a plain list can jump to its last one.
  const toLast = Math.max(...found.slice(-50).map((row) => row.getBoundingClientRect().y - edge)) - scroller.clientHeight * 0.2;
  scroller.scrollBy({ top: toTop ? -before : Math.max(scroller.clientHeight * 0.8, toLast), behavior: 'instant' });
  await nextFrame();
  await nextFrame();
  return scroller.scrollTop !== before;
}

/** @param {SelectorStep[]} steps @returns {number} the first match that can be clicked, or 0 */
function findUsable(steps) {
  const el = queryAll(steps).find((at) => isVisible(at) && !isDisabled(at) && !at.matches('.disabled, li.disabled > *'));
  return el ? numberOf(el) : 0;
}

/** @returns {string[]} */
function linkAddresses() {
  const links = deepElements(document).filter((el) => el instanceof HTMLAnchorElement).filter((a) => /^https?:/.test(a.href) && !a.hasAttribute('download'));
  return [...new Set(links.map((a) => a.href))].slice(0, 20000);
}

/** @param {number} number @returns {{address: string, linked: boolean}} what an element shows or links to */
function assetAddress(number) {
  const el = elementAt(number);
  const source = [el, flatClosest(el, (at) => at instanceof HTMLAnchorElement), el.querySelector('img, video, audio, a[href]')]
    .map((at) => (at instanceof HTMLImageElement || at instanceof HTMLMediaElement
      ? { address: at.currentSrc || at.src, linked: false }
      : { address: at instanceof HTMLAnchorElement ? at.href : '', linked: true }))
    .find(({ address }) => address);
  if (!source) throw new Refusal('wrong_element', `${mention(el)} is neither an image nor a link. Give the img or a element`);
  return source;
}

/** @returns {{url: string, title: string, text: string, scripts: string[]}} */
function survey() {
  const scripts = [...document.scripts].map((script) => clip(script.src, 300)).filter(Boolean).slice(0, 100);
  return { url: location.href, title: pageTitle(), text: clip(flatText(bodyElement(), 4000), 4000), scripts };
}

/** @returns {string[]} the name and id of each field that holds a challenge's answer */
function responseTokens() {
  return [...document.querySelectorAll('input, textarea')]
    .filter((field) => /** @type {HTMLInputElement} */ (field).value.trim().length > 10)
    .map((field) => `${field.getAttribute('name') ?? ''} ${field.getAttribute('id') ?? ''}`.toLowerCase())
    .filter((name) => name.includes('response'));
}

/** Reads a data: or blob: address, which only the page's own process can.
 * @param {string} address @returns {Promise<{type: string, base64: string}>} */
async function readLocalAsset(address) {
  const blob = await (await fetch(address)).blob();
  if (blob.size > MAX_MARKUP) throw new Refusal('limit', `the embedded file is over ${MAX_MARKUP} bytes. Click its link to download it`);
  return { type: blob.type, base64: /** @type {any} */ (new Uint8Array(await blob.arrayBuffer())).toBase64() };
}
