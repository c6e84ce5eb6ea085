// Runs at the start of a document, in the page script's world, so that its listeners come before the page's own.
// It notes the input that arrives, and keeps links to other programs from replacing the page or raising a prompt.
var early = (() => {
  /** @type {Record<string, string>} */
  const INPUT_KINDS = {
    pointermove: 'move',
    pointerdown: 'press',
    pointerup: 'press',
    keydown: 'key',
    keyup: 'key',
    wheel: 'wheel',
  };
  const BROWSER_SCHEME = /^(https?|about|blob|data|javascript|file|filesystem|view-source|devtools|chrome[\w-]*):/;
  const noted = {
    /** The kinds of input that have arrived. @type {Set<string>} */
    input: new Set(),
    /** The fields that have had input. @type {WeakSet<EventTarget>} */
    edited: new WeakSet(),
    /** The address of the latest link that was kept from another program. */
    externalAddress: '',
    /** Whether an action is under way. */
    isWatched: false,
    /** Whether the page may have listeners that come before these. */
    isLate: document.documentElement !== null,
  };

  /** @param {Event} event */
  const noteInput = (event) => {
    if (event.isTrusted) noted.input.add(INPUT_KINDS[event.type]);
  };

  /** @param {Event} event */
  const noteEdit = (event) => noted.edited.add(event.composedPath()[0]);

  /** @param {Event} event @param {string} address */
  const stopIfExternal = (event, address) => {
    // In a tab of the user's own, their links go on working, also when the server is gone.
    if (/** @type {any} */ (globalThis).isUsersTab === true && !noted.isWatched) return;
    if (event.defaultPrevented || !URL.canParse(address) || BROWSER_SCHEME.test(address)) return;
    event.preventDefault();
    noted.externalAddress = address.slice(0, 200);
  };

  /** A link that opens in another frame or tab raises no navigate event here. @param {Event} event */
  const stopLink = (event) => {
    const link = event.composedPath().find((at) => at instanceof HTMLAnchorElement || at instanceof HTMLAreaElement);
    if (link) stopIfExternal(event, link.href);
  };

  /** Puts stopLink last, so that the page's handlers see the click untouched. @param {Event} event */
  const queueStopLink = (event) => {
    removeEventListener(event.type, stopLink);
    if (event.type === 'click' || /** @type {MouseEvent} */ (event).button === 1) {
      addEventListener(event.type, stopLink);
    }
  };

  const listen = () => {
    for (const type of Object.keys(INPUT_KINDS)) addEventListener(type, noteInput, { capture: true, passive: true });
    for (const type of ['click', 'auxclick']) addEventListener(type, queueStopLink, true);
    addEventListener('input', noteEdit, { capture: true, passive: true });
  };
  listen();
  // document.open() drops the window's listeners.
  new MutationObserver(listen).observe(document, { childList: true });
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    stopIfExternal(event, event.destination.url);
  });
  return noted;
})();
