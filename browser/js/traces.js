// Gathers every sign that an action had an effect, listed in its changes or not. With none, the page did nothing.

/** @typedef {object} Traces
 * @property {boolean} hasEffect something is known to have happened
 * @property {Event | null} input the latest press or key
 * @property {Event | null} passing the latest coming or going of the pointer or the focus
 * @property {Element | null} pressed what the first press landed on
 * @property {Set<Node>} changedByInput what the page's handlers of the input have changed
 * @property {Map<Element, string>} offsets the scroll offsets around the first press
 * @property {Set<Element>} scrolled
 * @property {number} timers how many timers the page has set
 * @property {number} inputTimers how many of those it set while it handled the input
 * @property {boolean} inputAskedForFrame whether it asked for an animation frame then
 * @property {Pictures} pictures
 * @property {Element | null} focus
 * @property {string} caret
 * @property {unknown[]} unobserved
 * @property {Event | null} contextMenu
 * @property {boolean} hasPrinted
 * @property {Set<Animation>} animations those that were running before */

const ACTING_EVENTS = 'pointerdown mousedown pointerup mouseup click auxclick dblclick keydown keyup input'.split(' ');
const PASSING_EVENTS = ['pointer', 'mouse']
  .flatMap((device) => ['over', 'enter', 'out', 'leave'].map((move) => device + move))
  .concat('focus', 'focusin', 'blur', 'focusout');
/** Events that tell of an effect which no mutation shows. */
const EFFECT_EVENTS = (
  'toggle invalid reset copy cut paste dragstart contextmenu fullscreenchange pointerlockchange ' +
  'play pause seeking volumechange ratechange message resize beforeprint'
).split(' ');
/** Elements whose drawing no mutation tells of. */
const OPAQUE_TAGS = new Set(['canvas', 'embed', 'object']);
/** How long a page gets to show what it may be reading from its databases, in milliseconds. */
const DATABASE_WAIT = 200;

/** @param {VisibleContent} content @param {AbortSignal} signal @returns {Traces} */
function beginTraces({ roots, drawn }, signal) {
  /** @type {Traces} */
  const traces = {
    hasEffect: false,
    input: null,
    passing: null,
    pressed: null,
    changedByInput: new Set(),
    offsets: new Map(),
    scrolled: new Set(),
    timers: 0,
    inputTimers: 0,
    inputAskedForFrame: false,
    pictures: keepPictures(drawn, roots),
    focus: focusedElement(),
    caret: caretPlace(),
    unobserved: unobservedState(roots),
    contextMenu: null,
    hasPrinted: false,
    animations: new Set(earlierAnimations),
  };
  /** @param {EventTarget[]} targets @param {string[]} types @param {(event: Event) => void} listener */
  const on = (targets, types, listener) => {
    for (const target of targets) {
      for (const type of types) target.addEventListener(type, listener, { capture: true, passive: true, signal });
    }
  };
  const noteEffect = () => {
    traces.hasEffect = true;
  };
  signal.addEventListener('abort', () => dropPictures(traces.pictures));
  on([window], ACTING_EVENTS, (event) => noteActing(traces, event));
  on([window], PASSING_EVENTS, (event) => {
    traces.passing = event;
  });
  on([window], ['beforeprint'], () => {
    traces.hasPrinted = true;
  });
  on([window], ['contextmenu'], (event) => {
    traces.contextMenu = event;
  });
  on([window], EFFECT_EVENTS, noteEffect);
  on(roots, ['toggle', 'play', 'pause', 'seeking', 'volumechange'], noteEffect);
  on(navigator.clipboard ? [navigator.clipboard] : [], ['clipboardchange'], noteEffect);
  on([window, ...roots], ['scroll'], ({ target }) => {
    traces.scrolled.add(target instanceof Element ? target : pageScroller());
  });
  return traces;
}

/** @param {Traces} traces @param {Event} event */
function noteActing(traces, event) {
  if (!event.isTrusted) return;
  traces.input = event;
  countInputTimers(traces);
  if (event.type !== 'pointerdown' || traces.pressed) return;
  traces.pressed = innermostTarget(event);
  // Bringing the target into view is our doing, though its scroll event may be yet to come.
  traces.scrolled.clear();
  for (let at = traces.pressed; at; at = flatParent(at)) traces.offsets.set(at, scrollPlace(at));
}

let isCountingInputTimers = false;

/** Counts what the page schedules from the start of an event until the next task, by when its handlers have run.
 * @param {Traces} traces */
async function countInputTimers(traces) {
  if (isCountingInputTimers) return;
  isCountingInputTimers = true;
  const before = scheduledSoFar();
  await /** @type {any} */ (globalThis).scheduler.postTask(() => {}, { priority: 'user-blocking' });
  isCountingInputTimers = false;
  const after = scheduledSoFar();
  traces.inputTimers += after.timers - before.timers;
  traces.inputAskedForFrame ||= after.frames > before.frames;
}

/** Whether a timer may yet bring an effect. A page's clocks and polls set theirs whatever the input is.
 * @param {Traces} traces @returns {boolean} */
function awaitsTimer({ input, timers, inputTimers, inputAskedForFrame }) {
  const canTellApart = input !== null && !inputAskedForFrame;
  return inputTimers > 0 || (timers > 0 && !canTellApart);
}

/** An observer is called as soon as a handler returns, while the handler's event is still on its way.
 * @param {Event | null} event @returns {event is Event} */
function isBeingHandled(event) {
  return event !== null && event.eventPhase !== Event.NONE;
}

/** Sorts mutations into ticks of clocks, the styles of hover and focus, and effects.
 * @param {MutationRecord[]} records @param {Traces | undefined} traces @returns {boolean} whether they are effects */
function traceMutations(records, traces) {
  const areTicks = noteTicks(records, !traces);
  if (!traces) return false;
  const passing = traces.passing;
  if (isBeingHandled(traces.input)) {
    for (const { target } of records.slice(0, 1000)) traces.changedByInput.add(target);
  } else if (areTicks) {
    // A clock may set a timer for its next tick.
    traces.timers--;
    return false;
  } else if (isBeingHandled(passing) && records.every((record) => restyles(record, passing))) {
    return false;
  }
  traces.hasEffect = true;
  return true;
}

/** Whether a mutation only gives the target of an event another look.
 * @param {MutationRecord} record @param {Event} event @returns {boolean} */
function restyles({ target, attributeName }, event) {
  return /^(class|style|data-(hover|focus).*)$/.test(attributeName ?? '') && target === event.currentTarget;
}

/** @param {Element} el @returns {string} */
function scrollPlace(el) {
  return `${el.scrollLeft},${el.scrollTop}`;
}

/** @returns {string} the selection and, in a field, the caret */
function caretPlace() {
  const selection = getSelection();
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  if (!field || !takesText(field)) return String(selection);
  return `${selection?.focusOffset} ${field.selectionStart} ${field.selectionEnd} ${selection}`;
}

/** What a page can change with no mutation and no event: stored data, style sheets and the values of hidden fields.
 * @param {ShadowRoot[]} roots @returns {unknown[]} */
function unobservedState(roots) {
  /** @type {unknown[]} */
  const state = [];
  /** A sandbox or another origin may forbid the reading. @param {() => unknown[]} read */
  const add = (read) => {
    try {
      for (const value of read()) state.push(value);
    } catch {
      state.push(null);
    }
  };
  add(() => [document.cookie]);
  add(() => Object.entries(localStorage).flat());
  add(() => Object.entries(sessionStorage).flat());
  const trees = [document, ...roots];
  let rulesLeft = 200;
  for (const sheet of new Set(trees.flatMap((tree) => [...tree.styleSheets, ...tree.adoptedStyleSheets]))) {
    state.push(sheet, sheet.disabled);
    add(() => {
      // Writing out every rule of a large site would slow each action down.
      const rules = sheet.cssRules;
      if (rules.length > rulesLeft) return [rules.length];
      rulesLeft -= rules.length;
      return [...rules].map((rule) => rule.cssText);
    });
  }
  for (const tree of trees) {
    const fields = /** @type {NodeListOf<HTMLInputElement>} */ (tree.querySelectorAll('input, select, textarea'));
    for (const field of fields) state.push(field.value, field.checked);
  }
  return state;
}

/** A press moves the focus to its target or to nothing, whether the page answers it or not.
 * @param {Traces} traces @returns {boolean} */
function focusTellsOfEffect({ focus, caret, pressed }) {
  const now = focusedElement();
  if (now === focus) return caretPlace() !== caret;
  if (!pressed || takesText(now) || String(getSelection()) !== '') return true;
  return now !== null && !flatContains(now, pressed);
}

/** Whether a list or a picker that the browser draws itself is open. @returns {boolean} */
function showsNativePicker() {
  const css = 'select:is(:open), input:is(:open)';
  const focus = focusedElement();
  const open = focus && matches(focus, css) ? focus : document.querySelector(css);
  return open !== null && getComputedStyle(open).appearance !== 'base-select';
}

/** Whether the page has databases or caches. @returns {Promise<boolean>} */
async function hasDatabases() {
  const listings = [async () => indexedDB.databases(), async () => caches.keys()].map((list) => list());
  const answers = await Promise.race([Promise.allSettled(listings), nextTask(200)]);
  return !answers || answers.some((answer) => answer.status === 'fulfilled' && answer.value.length > 0);
}

/** The frames that the document shows, less itself if it is a frame on show. If the balances of all watched documents
 * add up to more than zero, a frame on show was not watched.
 * @param {VisibleContent} content @returns {number} */
function frameBalance(content) {
  const shown = [...content.drawn].filter(
    (el) => /^i?frame$/.test(el.localName) && el.clientWidth * el.clientHeight > 1,
  );
  return shown.length - (self !== top && innerWidth * innerHeight > 1 ? 1 : 0);
}

/** Whether the document is known to be as it was. Any doubt makes the answer no.
 * @param {Watch} watched @param {VisibleContent} now @returns {Promise<boolean>} */
async function leftNoTrace({ traces, before, hadPicker }, now) {
  if (traces.hasEffect || awaitsTimer(traces) || hadPicker || showsNativePicker() || !canListen()) return false;
  if (focusTellsOfEffect(traces) || now.drawn.size !== before.drawn.size) return false;
  for (const el of now.drawn) {
    if (OPAQUE_TAGS.has(el.localName) && !traces.pictures.has(el)) return false;
    if (!(before.drawn.has(el) || isClock(flatParent(el) ?? el))) return false;
  }
  const isNewAnimation = (/** @type {Animation} */ animation) =>
    !traces.animations.has(animation) && !(animation instanceof CSSTransition);
  if (observedRoots.some((root) => root.getAnimations().some(isNewAnimation))) return false;

  const usesDatabases = hasDatabases();
  // A scroll is announced with the next frame, and a smooth one may only begin then.
  await nextFrame();
  await nextFrame();
  // The offset of a smooth scroll can trail its first event.
  for (let frames = 0; frames < 3 && traces.scrolled.size > 0; frames++) await nextFrame();
  if (await usesDatabases) {
    // Go hears of writes to the main frame's origin alone.
    if (self !== top && [...location.ancestorOrigins].some((other) => other !== origin)) return false;
    await nextTask(DATABASE_WAIT);
  }
  if (!(await showSamePictures(traces.pictures)) || traces.hasEffect) return false;
  if ([...traces.scrolled].some((el) => traces.offsets.get(el) !== scrollPlace(el))) return false;
  const state = unobservedState(now.roots);
  return state.length === traces.unobserved.length && state.every((value, i) => value === traces.unobserved[i]);
}
