// Tells whether an action's input has reached the document. The browser drops it while a prompt covers the page.

/** Input that is meant for these goes to a document of their own. */
const NESTED_DOCUMENTS = 'iframe,frame,embed,object';

/** In a document that may run no scripts, no listener is called. @returns {boolean} */
function canListen() {
  const probe = new EventTarget();
  let called = false;
  probe.addEventListener('probe', () => {
    called = true;
  });
  probe.dispatchEvent(new Event('probe'));
  return called;
}

/** Whether keys may have gone to a frame, or to the browser itself, as for a list that it draws.
 * @param {Watch} watched @returns {boolean} */
function mayHideKeys(watched) {
  if (watched.hadPicker || watched.wasExclusive || (early.isLate && document.hasFocus())) return true;
  return [watched.traces.focus, focusedElement()].some((el) => el && matches(el, `${NESTED_DOCUMENTS},input[list]`));
}

/** Whether the pointer's input may have gone to a frame or a scrollbar.
 * @param {Point | null} pointer its place in the page's viewport @returns {boolean} */
function mayHidePointer(pointer) {
  if (early.isLate && (early.input.size > 0 || document.querySelector(':root:hover'))) return true;
  if (self !== top || !pointer) return false;
  const hit = elementUnder(pointer);
  return !hit || matches(hit, NESTED_DOCUMENTS);
}

/** Whether the document is known to have got none of the input.
 * @param {Watch} watched @param {{kind: string, pointer: Point | null}} input @returns {Promise<boolean>} */
async function missedInput(watched, { kind, pointer }) {
  if (!kind || early.input.has(kind)) return false;
  if (document.contentType === 'application/pdf' || !canListen()) return false;
  if (kind === 'key' ? mayHideKeys(watched) : mayHidePointer(pointer)) return false;
  // Moves and wheel turns are delivered with a frame.
  await nextFrame();
  return !early.input.has(kind);
}

/** @returns {boolean} whether the pointer has moved in the document since the latest watch began */
function hasSeenPointer() {
  return early.input.has('move');
}
