// Hands a person's input to the recorder, in a world of its own and before the page's listeners.

/** Whether steps are wanted. The server sets it. @type {boolean | undefined} */
var isRecording;
/** Ends the listeners of the window's previous document. @type {AbortController | undefined} */
var personListeners;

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
  // A popup or a frame keeps its window when its first, blank document gives way to one of the same origin.
  personListeners?.abort();
  personListeners = new AbortController();
  const { signal } = personListeners;
  const listen = () => {
    for (const type of TYPES.split(' ')) addEventListener(type, hear, { capture: true, passive: true, signal });
  };
  listen();
  // document.open() drops the window's listeners.
  new MutationObserver(listen).observe(document, { childList: true });
  /** @param {any} event */
  const hearNavigation = (event) => {
    if (!isRecording || !event.isTrusted || self !== top || event.navigationType !== 'traverse') return;
    const traversal = event.userInitiated ? 'person' : 'page';
    /** @type {any} */ (globalThis).reportStep?.(JSON.stringify({ traversal }));
  };
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', hearNavigation, { signal });
}
