// Finds what an action changed, by comparing the visible text and controls before and after it.

/** What is visible at one moment.
 * @typedef {{texts: Map<Text, SeenText>, controls: Map<Element, ControlState>, drawn: Set<Element>,
 *   roots: ShadowRoot[]}} VisibleContent */

/** @typedef {object} Watch
 * @property {VisibleContent} before
 * @property {number[]} hashes those of the texts before
 * @property {Set<Element>} invalid the fields that the browser has rejected
 * @property {Set<string>} earlierMessages
 * @property {boolean} wasExclusive whether the page had the screen or the pointer, which Escape takes back
 * @property {boolean} hadPicker whether a picker of the browser's was open, which takes input for itself
 * @property {{lines: Map<string, TextLine>, left: number, delay: number, isDue: boolean}} glances
 * @property {Traces} traces
 * @property {boolean} stopped whether a form was kept from being submitted
 * @property {AbortController} stop */

/** @type {Watch | null} */
let watch = null;
/** What the latest watch saw appear. Go may ask again which of these take clicks. @type {Element[]} */
let freshElements = [];

const CONTROL_TAGS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary', 'progress', 'meter']);
const CHOICE_LIST = '[role=listbox], [role=menu], [role=option], [role=combobox]';
const SITE_CHROME = 'nav, [role=navigation], [role=banner], body > header';
const MAX_GLANCES = 40;
const MAX_MESSAGES = 10;
const MAX_VANISHED_LINES = 5;
const MAX_REMOVED_LINES = 20;
const MAX_NEW_CONTROLS = 12;
/** How many new elements with no role are tested for whether they take clicks. */
const MAX_TESTED_ELEMENTS = 400;

/** @param {Element} el @returns {boolean} */
function mayBeControl(el) {
  if (CONTROL_TAGS.has(el.localName)) return true;
  return matches(el, '[role],[contenteditable],[aria-expanded],[aria-selected],[aria-sort]');
}

/** @returns {VisibleContent} */
function visibleContent() {
  /** @type {VisibleContent} */
  const content = { texts: new Map(), controls: new Map(), drawn: new Set(), roots: [] };
  /** @param {Element} el */
  const visit = (el) => {
    const root = bare(el).shadowRoot;
    if (root) content.roots.push(root);
    const drawn = el.checkVisibility(DRAWN);
    if (drawn) content.drawn.add(el);
    if (mayBeControl(el)) {
      const isShown = drawn || (el instanceof HTMLInputElement && isVisible(standIn(el)));
      if (isShown) content.controls.set(el, currentState(el));
      // What was typed is reported as the field's value.
      if (el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement || isEditingHost(el)) return;
    }
    if (!drawn && (!isRendered(el) || getComputedStyle(el).opacity === '0')) return;
    const shown = drawn ? !(el instanceof HTMLDetailsElement) || el.open : showsOwnText(el);
    if (el instanceof HTMLSlotElement) {
      for (const child of flatChildren(el)) visitChild(child, el, shown);
      return;
    }
    // A list of the children would cost as much as the rest of the visit.
    for (let child = (root ?? bare(el)).firstChild; child; child = bare(child).nextSibling) {
      visitChild(child, el, shown);
    }
  };
  /** @param {Node} node @param {Element} parent @param {boolean} isTextShown */
  const visitChild = (node, parent, isTextShown) => {
    if (node instanceof Element) {
      visit(node);
    } else if (isTextShown && node instanceof Text) {
      const data = node.data;
      if (!/\S/.test(data) || FALLBACK_HOLDERS.has(parent.localName)) return;
      content.texts.set(node, { node, data, parent, hash: textHash(data) });
    }
  };
  visit(bodyElement());
  return content;
}

/** Starts watching. The hashes it returns let the next document tell its own text from this one's.
 * @returns {number[]} */
function beginWatch() {
  watch?.stop.abort();
  const startedAt = Date.now();
  const before = visibleContent();
  const walkTime = Date.now() - startedAt;
  beginSettling(before.roots);
  const invalid = new Set();
  const stop = new AbortController();
  const signal = stop.signal;
  /** @type {Watch} */
  const begun = {
    before,
    hashes: textHashes(before),
    invalid,
    earlierMessages: new Set(validationMessages(before, invalid)),
    wasExclusive: Boolean(document.fullscreenElement ?? document.pointerLockElement),
    hadPicker: showsNativePicker(),
    // On a large page a glance takes long, so there are fewer.
    glances: { lines: new Map(), left: MAX_GLANCES, delay: Math.max(60, 8 * walkTime), isDue: false },
    traces: beginTraces(before, signal),
    stopped: false,
    stop,
  };
  watch = begun;
  const noteStopped = () => {
    begun.stopped = true;
  };
  addEventListener('submissionstopped', noteStopped, { signal });
  for (const root of [document, ...before.roots]) {
    root.addEventListener('invalid', (event) => invalid.add(event.target), { capture: true, signal });
  }
  for (const type of ['animationstart', 'transitionend']) addEventListener(type, glanceSoon, { capture: true, signal });
  beginLinkGuard();
  early.input.clear();
  return begun.hashes.slice(0, 1500);
}

/** Looks at the page shortly, to note text that may be gone by the end. A quick action is over before that. */
async function glanceSoon() {
  const watched = watch;
  if (!watched || watched.glances.isDue || watched.glances.left === 0) return;
  const glances = watched.glances;
  glances.isDue = true;
  glances.left--;
  await nextTask(glances.delay);
  glances.isDue = false;
  if (watch !== watched) return;
  // The glances thin out, so that they last through a long action.
  glances.delay *= 1.08;
  const { lines } = shownLines(textsMissingFrom(visibleContent(), watched.before, watched.hashes));
  for (const shown of lines) {
    // The options of a list that was opened and closed again are no news.
    if (flatClosest(shown.block, (at) => matches(at, CHOICE_LIST))) continue;
    if (glances.lines.size < 100) glances.lines.set(withoutNumbers(shown.line), shown);
  }
}

/** Messages of fields that the browser or the page has rejected.
 * @param {VisibleContent} content @param {Set<Element>} invalid @returns {string[]} */
function validationMessages(content, invalid) {
  const messages = [];
  for (const el of new Set([...invalid, ...content.controls.keys()])) {
    if (!invalid.has(el) && el.getAttribute('aria-invalid') !== 'true') continue;
    const explained = [...referencedBy(el, 'aria-errormessage'), ...referencedBy(el, 'aria-describedby')]
      .filter(isVisible)
      .map((source) => flatText(source, 200))
      .join(' ');
    const native = /** @type {HTMLInputElement} */ (el).validationMessage;
    const message = invalid.has(el) ? native : explained || native || 'marked as invalid';
    if (!message) continue;
    const name = printedName(el) || el.getAttribute('name') || el.localName;
    messages.push(clipWords(squeeze(`${name}: ${message}`), 200));
  }
  return messages;
}

/** @returns {boolean} whether a text or a control has appeared since the watch began */
function hasAppeared() {
  const before = watch?.before;
  const now = visibleContent();
  return (
    [...now.controls.keys()].some((el) => !before?.controls.has(el)) ||
    [...now.texts].some(([node, text]) => before?.texts.get(node)?.data !== text.data)
  );
}

/** The elements that have appeared and may be controls, in document order.
 * @param {VisibleContent} now @param {VisibleContent | undefined} before @returns {Element[]} */
function elementsNewIn(now, before) {
  const controls = [...now.controls.keys()].filter((el) => !before?.controls.has(el));
  const others = [...now.drawn].filter((el) => !before?.drawn.has(el) && !now.controls.has(el));
  if (!others.length) return controls;
  const fresh = new Set([...controls, ...others.slice(0, MAX_TESTED_ELEMENTS)]);
  const inOrder = [...now.drawn].filter((el) => fresh.has(el));
  return [...inOrder, ...controls.filter((el) => !now.drawn.has(el))];
}

/** A new document's first controls are mostly the site's navigation, which says nothing of where the action has led.
 * Where no markup tells it, its links are those that the page before had too.
 * @param {Element[]} elements @param {VisibleContent} now @param {number[]} earlier the hashes of that page's text
 * @returns {Element[]} */
function withChromeLast(elements, now, earlier) {
  const known = new Set(earlier);
  /** @param {Element} el */
  const kindOf = (el) => {
    if (Element.prototype.closest.call(el, SITE_CHROME)) return 'chrome';
    const label = el instanceof HTMLAnchorElement && now.texts.get(/** @type {Text} */ (el.firstChild));
    return label && known.has(label.hash) ? 'repeated' : 'own';
  };
  const { own = [], repeated = [], chrome = [] } = Object.groupBy(elements, kindOf);
  return [...own, ...repeated, ...chrome];
}

/** Describes the controls among the elements that the latest watch saw appear.
 * @returns {{controls: Control[], more: number}} */
function freshControls() {
  const listed = freshElements.filter((el) => el.isConnected && isListed(el));
  const controls = describeAll(listed.slice(0, MAX_NEW_CONTROLS));
  return { controls, more: listed.length - controls.length };
}

/** Whether elements have appeared that may be controls by their listeners alone, which only Go can learn of.
 * @returns {boolean} */
function mayHaveListeners() {
  const isCandidate = (/** @type {Element} */ el) =>
    matches(el, 'div,span,li,tr,td,img,svg,i,a:not([href])') && !flatClosest(el, isPressable) && !isListed(el);
  return freshElements.some(isCandidate);
}

/** @param {Element} el @returns {boolean} */
function isPressable(el) {
  return PRESSABLE_ROLES.has(roleOf(el));
}

/** What only a document that was there before the action can tell.
 * @param {Watch} watched @param {VisibleContent} now @param {SeenText[]} added @param {TextLine[]} lines */
function differencesSince(watched, now, added, lines) {
  const { before, hashes } = watched;
  const isSameText = hasTexts(now, hashes);
  const gone = isSameText ? [] : goneLines(textsMissingFrom(before, now, textHashes(now)), added, now);
  const order = isSameText ? { items: [], isCut: false } : newOrder(before, now, added);
  const glimpsed = [...watched.glances.lines.values()];
  const passing = glimpsed.length ? passingLines(glimpsed, lines, now) : { vanished: [], overwritten: [] };
  const states = changedStates(before.controls, now.controls);
  const removed = [
    ...new Set([...passing.vanished.map((line) => clipWords(line, 100)), ...passing.overwritten, ...gone]),
  ];
  const hasMoreLines = passing.vanished.length > MAX_VANISHED_LINES || removed.length > MAX_REMOVED_LINES;
  return {
    vanished: passing.vanished.slice(0, MAX_VANISHED_LINES),
    removed: removed.slice(0, MAX_REMOVED_LINES),
    order: order.items,
    states: states.lines,
    isCut: order.isCut || states.isCut || hasMoreLines,
  };
}

/** What the browser has opened of its own: print, menu, picker or ''.
 * @param {Watch} watched @returns {string} */
function promptOpenedIn(watched) {
  const menu = watched.traces.contextMenu;
  if (menu && !menu.defaultPrevented) return 'menu';
  if (!watched.hadPicker && showsNativePicker()) return 'picker';
  return watched.traces.hasPrinted ? 'print' : '';
}

/** Sorts new lines into messages of validation and other text, and drops those that only name a new control.
 * @param {TextLine[]} lines @param {Control[]} controls @param {string[]} messages those of rejected fields
 * @returns {{text: string[], validation: string[]}} */
function sortLines(lines, controls, messages) {
  // A clickable with no role is named by its text, which is news in itself.
  const names = new Set(controls.filter(({ state }) => !state?.includes('clickable')).map(({ name }) => name));
  const named = new Map(controls.map(({ node, name }) => [elementAt(node), name ?? '']));
  /** A menu's item has its caption and its shortcut on lines of their own. @param {TextLine} line */
  const isPartOfName = ({ line, block }) => {
    const control = flatClosest(block, isPressable);
    return control !== null && named.get(control)?.includes(line) === true;
  };
  const validation = [...messages];
  const text = new Set();
  for (const { line, texts } of lines.filter((shown) => !isPartOfName(shown))) {
    if (names.has(line) || validation.some((message) => message.includes(line))) continue;
    if (texts.some(isErrorText)) validation.push(line);
    else text.add(line);
  }
  return { text: [...text], validation };
}

/** Ends the watch, and returns what Go's `appeared` holds.
 * @param {number[] | null} earlier in a new document, the hashes of the old one's text
 * @param {number[] | null} targets the elements that were acted on, to be described as they are now
 * @param {{kind: string, pointer: Point | null}} input what should have arrived
 * @param {boolean} mayBeUnchanged whether Go knows of no effect, so that it is worth looking for the faintest */
async function endWatch(earlier, targets, input, mayBeUnchanged) {
  const watched = earlier ? null : watch;
  const now = visibleContent();
  const isSameText = watched !== null && hasTexts(now, watched.hashes);
  const added = isSameText ? [] : textsMissingFrom(now, watched?.before, watched?.hashes ?? earlier ?? []);
  const { lines, isCut } = shownLines(added);
  freshElements = elementsNewIn(now, watched?.before);
  if (earlier) freshElements = withChromeLast(freshElements, now, earlier);
  const { controls, more } = freshControls();
  const messages = validationMessages(now, watched?.invalid ?? new Set()).filter(
    (message) => !watched?.earlierMessages.has(message),
  );
  const { text, validation } = sortLines(lines, controls, messages);
  const seen = {
    text,
    validation: validation.slice(0, MAX_MESSAGES),
    controls,
    more,
    targets: (targets ?? []).map(actedOn),
  };
  const since = watched && {
    ...differencesSince(watched, now, added, lines),
    stopped: watched.stopped,
    prompt: promptOpenedIn(watched),
    mayHaveListeners: more === 0 && mayHaveListeners(),
    missedInput: await missedInput(watched, input),
    frameBalance: mayBeUnchanged ? frameBalance(now) : 0,
    unchanged: mayBeUnchanged && lines.length === 0 && (await leftNoTrace(watched, now)),
  };
  watch?.stop.abort();
  watch = null;
  return { ...seen, ...since, isCut: isCut || validation.length > MAX_MESSAGES || since?.isCut === true };
}
