// A recipe's rows, and the ways to more of them.

/** @typedef {{steps: SelectorStep[] | null, attr: string, all: boolean, html: boolean, number: boolean}} RowField */

/** An element's markup, without the values of concealed fields, which frameworks copy into it.
 * @param {Element} el @param {boolean} withOwnTag @returns {string} */
function cellMarkup(el, withOwnTag) {
  const fieldsOf = (/** @type {Element} */ root) => [root, ...bare(root).querySelectorAll('input, textarea')];
  const concealed = fieldsOf(el).map(isConcealed);
  let source = el;
  if (concealed.includes(true)) {
    // A copy in a document with no window loads nothing, and runs none of the page's code.
    source = document.implementation.createHTMLDocument().importNode(el, true);
    for (const field of fieldsOf(source).filter((_, i) => concealed[i])) {
      field.removeAttribute('value');
      field.replaceChildren();
    }
  }
  return (withOwnTag ? bare(source).outerHTML : bare(source).innerHTML).trim();
}

/** Sets apart cents that only their style tells from the rest, as in 19<sup>99</sup>, which would read as 1999.
 * @param {Element} el @param {string} text @returns {string} */
function withCentsApart(el, text) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  let before = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const part = squeeze(node.textContent);
    if (/\d$/.test(before) && /^\d\d(?![\d.,])/.test(part)) text = text.replace(before + part, `${before} ${part}`);
    before = part || before;
  }
  return text;
}

/** @param {Element} el @returns {string} the decimal mark of the element's language, or '' if the page names none */
function decimalMarkAt(el) {
  const language = flatClosest(el, (at) => at.hasAttribute('lang'))?.getAttribute('lang') ?? '';
  try {
    const [known] = Intl.NumberFormat.supportedLocalesOf(language.replace('_', '-'));
    return known ? (0.5).toLocaleString(known, { numberingSystem: 'latn' })[1] : '';
  } catch {
    return '';
  }
}

/** An element's text, in which a select stands for its chosen options. A select by itself gives all of them, which is
 * what stored recipes get from one.
 * @param {Element} el @returns {string} */
function textWithChoices(el) {
  const selects = deepElements(bare(el)).filter((at) => at instanceof HTMLSelectElement);
  const shown = selects.filter(showsOwnText);
  /** @param {HTMLSelectElement} select */
  const choiceOf = (select) => [...select.selectedOptions].map((option) => option.label).join(', ');
  const choices = new Map(shown.map((select) => [select, choiceOf(select)]));
  return squeeze(textAroundFrames(el, choices).pieces.join(' '));
}

/** @param {Element} el @param {RowField} field @returns {string | null} */
function cellValue(el, { attr, html, number }) {
  if (html) return cellMarkup(el, false);
  if (!attr) {
    if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
      return isConcealed(el) ? '' : squeeze(el.value);
    }
    const text = textWithChoices(el) || squeeze(el.getAttribute('alt'));
    return number ? withCentsApart(el, text) : text;
  }
  if (/^(inner|outer)?html$/i.test(attr) && !el.hasAttribute(attr)) return cellMarkup(el, /^outer/i.test(attr));
  if (attr.toLowerCase() === 'value' && isConcealed(el)) return '';
  if (el instanceof HTMLImageElement && attr.toLowerCase() === 'src') return imageAddress(el) || el.getAttribute(attr);
  const value = el.getAttribute(attr);
  return value !== null && /^(href|src|action|poster)$/i.test(attr) ? absolute(value.trim()) : value;
}

/** Each row's values, with its element's number, a hash of all its text, and its place in whatever scrolls it.
 * @param {SelectorStep[]} rows @param {RowField[]} fields @param {number} limit
 * @returns {{node: number, text: number, top: number, onScreen: boolean, decimalMark?: string,
 *   values: (string | string[] | null)[]}[]} */
function readRows(rows, fields, limit) {
  const found = queryAll(rows).filter(isRendered).slice(0, limit);
  const scroller = found.length ? scrollerOf(found) : null;
  const origin = scroller ? topEdgeOf(scroller) - scroller.scrollTop : 0;
  const decimalMark = found.length && fields.some((field) => field.number) ? decimalMarkAt(found[0]) : undefined;
  return found.map((row) => ({
    decimalMark,
    node: numberOf(row),
    text: textHash(squeeze(row.textContent)),
    top: Math.round(row.getBoundingClientRect().y - origin),
    onScreen: inViewport(row.getBoundingClientRect()),
    values: fields.map((field) => {
      const { steps, all } = field;
      let cells = steps ? queryAll(steps, row) : [row];
      if (!cells.length && steps?.length === 1 && steps[0].engine === 'css' && matches(row, steps[0].value)) {
        cells = [row];
      }
      const values = (all ? cells : cells.slice(0, 1)).flatMap((cell) => cellValue(cell, field) ?? []);
      return all ? values : (values[0] ?? null);
    }),
  }));
}

/** @param {Element} scroller @returns {number} */
function topEdgeOf(scroller) {
  return scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().y;
}

/** @param {Element[]} rows @returns {Element} */
function scrollerOf(rows) {
  const last = rows.at(-1);
  const scrolls = (/** @type {Element} */ at) => {
    if (!overflowsItself(at)) return false;
    const overflow = getComputedStyle(at).overflowY;
    if (overflow !== 'hidden' || !last || rows.length === 1) return /auto|scroll/.test(overflow);
    // Libraries that draw their own scrollbars hide the overflow. Here the rows tell, and no class name is needed.
    return (
      flatContains(at, last) &&
      (at.scrollTop > 0 || last.getBoundingClientRect().top >= at.getBoundingClientRect().bottom)
    );
  };
  return flatClosest(flatParent(rows[0] ?? bodyElement()), scrolls) ?? pageScroller();
}

/** Scrolls the rows' container by most of a screen, so that a virtual list skips none.
 * @param {SelectorStep[]} rows @param {boolean} toTop
 * @param {number[] | null} emptyRows the places of rows that are still empty
 * @returns {Promise<boolean>} whether it moved */
async function scrollRows(rows, toTop, emptyRows) {
  const found = queryAll(rows).filter(isRendered);
  const scroller = scrollerOf(found);
  const before = scroller.scrollTop;
  const edge = topEdgeOf(scroller);
  // Rows that are in the page already have been read, so a plain list can jump to its last one, or its next empty one.
  const toLast = Math.max(...found.slice(-50).map((row) => row.getBoundingClientRect().y - edge));
  const toEmpty =
    (emptyRows ?? []).map((top) => top - before).find((distance) => distance >= scroller.clientHeight) ?? Infinity;
  const jump = Math.min(toLast, toEmpty) - scroller.clientHeight * 0.2;
  scroller.scrollBy({ top: toTop ? -before : Math.max(scroller.clientHeight * 0.8, jump), behavior: 'instant' });
  await nextFrame();
  await nextFrame();
  return scroller.scrollTop !== before;
}

/** @param {SelectorStep[]} steps @returns {number} the first match that can be clicked, or 0 */
function findUsable(steps) {
  const el = queryAll(steps).find(
    (at) => isVisible(at) && !isDisabled(at) && !matches(at, '.disabled, li.disabled > *'),
  );
  return el ? numberOf(el) : 0;
}
