// Hands a person's input to the recorder, in a world of its own and before the page's listeners.

/** Whether steps are wanted. The server sets it. @type {boolean | undefined} */
var isRecording;

/** @param {() => (event: Event) => void} newRecorder is called at the first input, since most frames get none */
function listenToPerson(newRecorder) {
  const TYPES =
    'pointerover pointerdown pointerup click dblclick contextmenu wheel dragstart drop dragend ' +
    'keydown keyup beforeinput input cancel';
  /** @type {((event: Event) => void) | undefined} */
  let recorder;
  /** @param {Event} event */
  const hear = (event) => {
    if (isRecording && (event.isTrusted || recorder)) (recorder ??= newRecorder())(event);
  };
  const listen = () => {
    for (const type of TYPES.split(' ')) addEventListener(type, hear, { capture: true, passive: true });
  };
  listen();
  // document.open() drops the window's listeners.
  new MutationObserver(listen).observe(document, { childList: true });
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (!isRecording || !event.isTrusted || self !== top || event.navigationType !== 'traverse') return;
    const traversal = event.userInitiated ? 'person' : 'page';
    /** @type {any} */ (globalThis).reportStep?.(JSON.stringify({ traversal }));
  });
}
