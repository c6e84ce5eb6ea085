// Whether a page welcomes a drop from another program.

/** The latest dragover, and whether the browser itself would take a drop there.
 * @type {{event: DragEvent, native: boolean} | null} */
let lastDragOver = null;
/** Whether the latest drop has reached the page. */
let hasDropCome = false;

/** @param {DragEvent} event @returns {boolean} */
function takesDropNatively(event) {
  const [el] = event.composedPath();
  return (
    el instanceof Element &&
    matches(el, event.dataTransfer?.types.includes('Files') ? 'input[type=file]' : ':read-write')
  );
}

/** Watches the drop that is about to come. One that nothing handles would make the browser open what was dropped. */
function watchDrop() {
  const signal = AbortSignal.timeout(30_000);
  lastDragOver = null;
  hasDropCome = false;
  /** @param {DragEvent} event */
  const noteDragOver = (event) => {
    lastDragOver = { event, native: takesDropNatively(event) };
  };
  /** @param {DragEvent} event */
  const preventOpening = (event) => {
    if (!takesDropNatively(event)) event.preventDefault();
  };
  /** @param {DragEvent} event */
  const noteDrop = (event) => {
    hasDropCome ||= event.isTrusted;
  };
  addEventListener('drop', noteDrop, { capture: true, signal });
  addEventListener('dragover', noteDragOver, { capture: true, signal });
  addEventListener('drop', preventOpening, { once: true, signal });
}

/** @returns {boolean} */
function welcomesDrop() {
  return lastDragOver !== null && (lastDragOver.native || lastDragOver.event.defaultPrevented);
}

/** The browser withholds a welcome drop if the page's dropEffect is not the one on offer.
 * @returns {boolean} */
function receivedDrop() {
  return hasDropCome;
}
