// Reads for those who keep an eye on a page between calls. Nothing here changes the page or the refs.

/** The text of all the matches that are shown, or of the body. `found` says whether there is one.
 * @param {SelectorStep[] | null} steps @param {number} limit @returns {Reading} */
function observeText(steps, limit) {
  const shown = new Set(steps ? queryAll(steps).filter(isRendered) : [bodyElement()]);
  const pieces = [''];
  const frames = [];
  let length = 0;
  for (const root of shown) {
    if (flatClosest(flatParent(root), (at) => shown.has(at))) continue;
    const part = textAroundFrames(root);
    length += part.pieces.join('').length;
    if (length > limit) return { frames: [], length };
    pieces[pieces.length - 1] += `\n${part.pieces[0] ?? ''}`;
    pieces.push(...part.pieces.slice(1));
    frames.push(...part.frames.map(shownFrame));
  }
  return pdfReading() ?? { pieces, frames, length, found: shown.size > 0 };
}

/** Whether a reload would lose something that was typed or chosen.
 * @returns {boolean} */
function holdsInput() {
  return deepElements(document).some((el) => {
    const isText = el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && takesText(el));
    if (!isText) return early.edited.has(el) && (!isEditingHost(el) || squeeze(el.textContent) !== '');
    // Some frameworks keep the default equal to the value, so that test is only for input that went unheard.
    return el.value !== '' && (early.edited.has(el) || (early.isLate && el.value !== el.defaultValue));
  });
}
