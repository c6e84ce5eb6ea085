// Reads markup that is not HTML: the labels of SVG drawings, and MathML formulas.

/** What these elements hold is drawn only where something else refers to it. */
const SVG_TEMPLATES = new Set(['defs', 'symbol', 'clipPath', 'mask', 'pattern', 'marker']);

/** @param {Element} el @returns {boolean} */
function isSvgTemplate(el) {
  return el instanceof SVGElement && SVG_TEMPLATES.has(el.localName);
}

/** Whether text directly inside an SVG element is drawn.
 * @param {SVGElement} el @returns {boolean} */
function holdsSvgText(el) {
  return el.localName === 'foreignObject' || el.closest('text') !== null;
}

/** A tspan with a position of its own is a new line of a label.
 * @param {Element} el @returns {boolean} */
function isPlacedSvgText(el) {
  return el instanceof SVGTSpanElement && (el.hasAttribute('x') || el.hasAttribute('y'));
}

/** @param {Element} el @returns {string} what an SVG element is called for those who can't see it */
function svgName(el) {
  return squeeze(el.getAttribute('aria-label') ?? el.querySelector(':scope > title')?.textContent);
}

/** Appends a drawing's name and its labels to out.
 * @param {SVGElement} svg @param {string[]} out */
function writeDrawing(svg, out) {
  // One label is a word in its sentence. Several are lines of their own.
  const tag = svg.querySelectorAll('text').length > 1 ? 'div' : 'span';
  /** @param {Element} el */
  const visit = (el) => {
    if (isSvgTemplate(el) || !isRendered(el)) return;
    const name = svgName(el);
    if (name && getComputedStyle(el).visibility === 'visible') {
      out.push(`<svg aria-label="${escapeMarkup(name)}"></svg>`);
    }
    if (el instanceof SVGTextContentElement) {
      out.push(`<${tag}> ${escapeMarkup(squeeze(renderedText(el)))} </${tag}>`);
    } else if (el instanceof SVGForeignObjectElement) {
      out.push('<div>');
      writeChildren(el, out, showsOwnText(el), false);
      out.push('</div>');
    } else {
      const address = el instanceof SVGAElement ? el.href.baseVal : '';
      if (address) out.push(`<a href="${escapeMarkup(absolute(address))}">`);
      for (const child of el.children) visit(child);
      if (address) out.push('</a>');
    }
  };
  visit(svg);
}

/** @param {string} term @param {Element} el its markup
 * @returns {string} the term, in brackets unless it is one symbol, name or number */
function asOperand(term, el) {
  const tokens = el.querySelectorAll('mi, mn, mo, mtext').length;
  const isSimple = /^([\p{N}.]*|.)$/u.test(term) || (tokens <= 1 && /^[\p{L}\p{N}.]*$/u.test(term));
  return isSimple ? term : `(${term})`;
}

/** Joins terms that stand side by side. Two numbers are kept apart, or 3½ would read as 31/2.
 * @param {string[]} terms @param {HTMLCollection} elements their markup @returns {string} */
function joinTerms(terms, elements) {
  let joined = '';
  let last = '';
  for (const [i, term] of terms.entries()) {
    // Some pages write one number as several tokens.
    const continuesToken = Boolean(terms[i - 1]) && !elements[i].firstElementChild;
    if (/[\p{L}\p{N}]$/u.test(last) && /^\p{N}/u.test(term) && !continuesToken) joined += ' ';
    joined += term;
    last = term || last;
  }
  return joined;
}

/** A formula on one line, as people type it: x^2, a/b. Its plain text would turn 10² into 102.
 * @param {Element} el @returns {string} */
function formulaText(el) {
  if (!isRendered(el) || getComputedStyle(el).visibility !== 'visible') return '';
  if (el.localName === 'mspace') return ' ';
  if (!el.firstElementChild) {
    // The invisible operators stand for products and function calls.
    const token = squeeze(el.textContent).replace(/[\u2061-\u2064]/g, '');
    return el.localName === 'mtext' ? ` ${token} ` : token;
  }
  if (el.localName === 'mtext' || !(el instanceof MathMLElement)) return ` ${squeeze(flatText(el, Infinity))} `;
  const parts = [...el.children].map(formulaText);
  const [base = '', second = '', third = ''] = parts
    .slice(0, 3)
    .map((part, i) => asOperand(part.trim(), el.children[i]));
  switch (el.localName) {
    case 'mfrac':
      return `${base}/${second} `;
    case 'msup':
    case 'mover':
      return `${base}^${second} `;
    case 'msub':
    case 'munder':
      return `${base}_${second} `;
    case 'msubsup':
    case 'munderover':
      return `${base}_${second}^${third} `;
    case 'msqrt':
      return `√(${squeeze(joinTerms(parts, el.children))})`;
    case 'mroot':
      return `${base}^(1/${second})`;
    case 'mtable':
      return `[${parts.join('; ')}]`;
    case 'mtr':
      return parts.join(', ');
    default: {
      // The space after a power or a fraction is needed only before another operand.
      const joined = joinTerms(parts, el.children).replace(/(?<=[\^_/][^ ]*) (?=[-+−=<>),])/g, '');
      return el.localName === 'math' ? squeeze(joined) : joined;
    }
  }
}
