// Tells the server of each key and press that reaches a document, so that its actions can wait for a person.
(() => {
  /** @type {Record<string, string>} */
  const KINDS = { keydown: 'key', pointerdown: 'press', beforeinput: 'other', wheel: 'other', pointermove: 'other' };
  /** @param {Event} event */
  const report = (event) => {
    const isIdleMove = event.type === 'pointermove' && /** @type {PointerEvent} */ (event).buttons === 0;
    if (event.isTrusted && !isIdleMove) /** @type {any} */ (globalThis).reportInput?.(KINDS[event.type]);
  };
  const listen = () => {
    for (const type of Object.keys(KINDS)) addEventListener(type, report, { capture: true, passive: true });
  };
  listen();
  // document.open() drops the window's listeners.
  new MutationObserver(listen).observe(document, { childList: true });
})();
