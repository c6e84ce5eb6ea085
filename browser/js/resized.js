// Tells when text that came with no key has changed the layout. A key makes the browser draw a frame before anything
// else runs, which lets the page's resize and intersection observers answer. Inserted text does not.

/** The field that is being filled, the sizes before its text came, and whether a key has followed the latest text.
 * @type {{field: Element, sizes: string, endsInKey: boolean} | null} */
let sizeWatch = null;

/** @param {Element} field @returns {string} the sizes of a field, of its form, and of the page's content */
function sizesAround(field) {
  const boxes = [field, field.closest('form'), bodyElement()].map((el) => el?.getBoundingClientRect());
  return boxes.map((box) => `${box?.width} ${box?.height}`).join();
}

/** @param {Element} field @param {AbortSignal} signal ends the listening */
function watchSizes(field, signal) {
  const begun = { field, sizes: sizesAround(field), endsInKey: true };
  sizeWatch = begun;
  /** @param {Event} event */
  const noteInput = (event) => {
    begun.endsInKey = event.type === 'keyup';
    // Keys, such as those that empty the field, leave sizes that the page may have seen and we have not.
    if (begun.endsInKey) begun.sizes = 'unknown';
  };
  for (const type of ['input', 'keyup']) addEventListener(type, noteInput, { capture: true, signal });
}

/** Ends the watch of the sizes.
 * @returns {boolean} whether inserted text has changed them, so that a frame has to be waited for */
function endSizeWatch() {
  const ended = sizeWatch;
  sizeWatch = null;
  return ended !== null && !ended.endsInKey && sizesAround(ended.field) !== ended.sizes;
}
