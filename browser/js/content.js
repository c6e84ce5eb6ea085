// Reads a page's text, and finds the frames that stand in it.

/** @param {SelectorStep[] | null} steps @returns {Element[]} */
function matchesOrBody(steps) {
  const found = steps ? queryAll(steps) : [bodyElement()];
  if (!found.length) {
    throw new Refusal('not_found', 'the selector matches nothing', 'await_element');
  }
  return found;
}

/** A visible frame, with the address that its element asks for. @typedef {{id: string, address: string}} ShownFrame */

/** What one document shows. Each of `frames` stands between two of `pieces`. `length` counts what was clipped too.
 * @typedef {{pieces?: string[], frames: ShownFrame[], length?: number, partial?: PartialNote[], found?: boolean,
 *   url?: string, title?: string, isPDF?: boolean}} Reading */

/** @param {Element} el @returns {ShownFrame} */
function shownFrame(el) {
  const address = ['src', 'data', 'data-src']
    .map((name) => el.getAttribute(name))
    .find((value) => value && !/^about:/.test(value));
  return {
    id: frameIds.get(el) ?? '',
    address: address && !el.hasAttribute('srcdoc') ? clip(absolute(address), 300) : '',
  };
}

/** @returns {ShownFrame[]} */
function visibleFrames() {
  return deepElements(document)
    .filter((el) => frameIds.has(el) && isVisible(el))
    .map(shownFrame);
}

/** @returns {Reading | null} the reading of a document that is the browser's PDF viewer */
function pdfReading() {
  return document.contentType === 'application/pdf' ? { frames: [], url: location.href, isPDF: true } : null;
}

/** @param {SelectorStep[] | null} steps @param {number} limit
 * @param {boolean} swept whether sweeps have gathered the rows of the partial views @returns {Reading} */
function readText(steps, limit, swept) {
  const pdf = pdfReading();
  if (pdf) return pdf;
  const root = matchesOrBody(steps)[0];
  const { texts, partial } = swept ? takeSweeps() : { texts: new Map(), partial: partialNotes([root]) };
  const { pieces, frames } = textAroundFrames(root, texts);
  let length = 0;
  const clipped = pieces.map((piece) => {
    const kept = clip(piece, Math.max(0, limit - length));
    length += piece.length;
    return kept;
  });
  return { pieces: clipped, frames: frames.map(shownFrame), length, partial };
}

/** @param {string} text @returns {Reading} */
function showsText(text) {
  const { pieces, frames } = textAroundFrames(bodyElement());
  const found = textTest({ op: '*=', value: text, ignoreCase: true })(squeeze(pieces.join('\n')));
  return pdfReading() ?? { found, frames: frames.map(shownFrame) };
}
