// Compares the visible text of two moments: what came, what went, and what changed places.

const ERROR_MARKUP = '[role=alert],[class*=error i],[class*=invalid i],[class*=danger i],[id*=error i]';
const USUALLY_INLINE = /^(a|abbr|b|code|em|i|mark|small|span|strong|sub|sup|time|u)$/;
const MAX_COMPARED_TEXTS = 2000;
const MAX_SHOWN_LINES = 40;
const MAX_LINE_LENGTH = 300;
const MAX_ORDERED_ITEMS = 12;

/** A text node as it was at one moment. Its parent is kept, since a node that is removed forgets it.
 * @typedef {{node: Text, data: string, parent: Element, hash: number}} SeenText */

/** A line of text, and the nodes that it was made from.
 * @typedef {{line: string, block: Element, texts: SeenText[]}} TextLine */

/** @param {string} text @returns {number} */
function textHash(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** @param {VisibleContent} content @returns {number[]} */
function textHashes(content) {
  return [...content.texts.values()].map((text) => text.hash);
}

/** @param {VisibleContent} content @param {number[]} hashes @returns {boolean} whether it has just those, in order */
function hasTexts(content, hashes) {
  return content.texts.size === hashes.length && textHashes(content).every((hash, i) => hash === hashes[i]);
}

/** @param {Iterable<number>} hashes @returns {Map<number, number>} */
function tally(hashes) {
  const counts = new Map();
  for (const hash of hashes) counts.set(hash, (counts.get(hash) ?? 0) + 1);
  return counts;
}

/** The texts of one moment that another moment lacks.
 * @param {VisibleContent} content @param {VisibleContent | undefined} other @param {number[]} otherHashes
 * @returns {SeenText[]} */
function textsMissingFrom(content, other, otherHashes) {
  const counts = tally(otherHashes);
  /** Takes one of the other's occurrences of the text, and says whether there was one. @param {SeenText} text */
  const claim = ({ hash }) => {
    const left = counts.get(hash) ?? 0;
    counts.set(hash, left - 1);
    return left > 0;
  };
  // Untouched nodes claim their text first, so that only a real difference is left over.
  const unclaimed = [];
  for (const text of content.texts.values()) {
    const claimed = other?.texts.get(text.node)?.data === text.data ? claim(text) : false;
    if (!claimed) unclaimed.push(text);
  }
  const missing = [];
  for (const text of unclaimed) {
    const claimed = claim(text);
    if (!claimed && !isTicking(text)) missing.push(text);
  }
  return missing.slice(0, MAX_COMPARED_TEXTS);
}

/** Whether one of the four elements around a text is marked up as an error message.
 * @param {SeenText} text @returns {boolean} */
function isErrorText(text) {
  /** @type {Element | null} */
  let el = text.parent;
  for (let depth = 0; el && depth < 4; depth++) {
    if (el.localName !== 'body' && matches(el, ERROR_MARKUP) && !el.querySelector('input,select,textarea')) return true;
    el = flatParent(el);
  }
  return false;
}

/** An element that has left the page has no style, so its tag has to tell.
 * @param {SeenText} text @returns {Element} */
function blockAround(text) {
  const isBlock = (/** @type {Element} */ el) => (el.isConnected ? !isInline(el) : !USUALLY_INLINE.test(el.localName));
  return flatClosest(text.parent, isBlock) ?? text.parent;
}

/** Cuts between words, since a part of a secret would not be recognised and masked.
 * @param {string} text @param {number} max @returns {string} */
function clipWords(text, max) {
  if (text.length <= max) return text;
  return `${clip(text, max + 1)
    .replace(/[!-~]+$/, '')
    .trimEnd()}…`;
}

/** @param {SeenText[]} texts @returns {string} */
function joinedText(texts) {
  return squeeze(texts.map((text) => text.data).join(' '));
}

/** Makes lines of texts that are in the page.
 * Past the limit, only error messages are kept.
 * @param {SeenText[]} texts @returns {{lines: TextLine[], isCut: boolean}} */
function shownLines(texts) {
  const lines = [];
  let isCut = texts.length >= MAX_COMPARED_TEXTS;
  for (const [block, inBlock] of Map.groupBy(texts, blockAround)) {
    if (lines.length >= MAX_SHOWN_LINES && !inBlock.some(isErrorText)) {
      isCut = true;
      continue;
    }
    // A short line is given whole, since "3" says less than "Items: 3".
    const whole = block.childNodes.length < 12 && block.localName !== 'body' ? flatText(block, 160) : '';
    const isShort = whole && whole.length <= 160 && !whole.includes('\n');
    const line = isShort ? squeeze(whole) : joinedText(inBlock);
    if (line.length > MAX_LINE_LENGTH) isCut = true;
    if (line) lines.push({ line: clipWords(line, MAX_LINE_LENGTH), block, texts: inBlock });
  }
  return { lines, isCut };
}

/** Makes lines of texts that went. A row that went is one line, and a number that was only updated is none.
 * @param {SeenText[]} gone @param {SeenText[]} added @param {VisibleContent} now @returns {string[]} */
function goneLines(gone, added, now) {
  const addedIn = Map.groupBy(added, (text) => text.parent);
  const wasUpdated = (/** @type {SeenText} */ text) =>
    addedIn.get(text.parent)?.some((other) => withoutNumbers(other.data) === withoutNumbers(text.data));
  const lineAround = (/** @type {SeenText} */ text) => {
    const row = flatClosest(text.parent, (el) => matches(el, 'tr,li,[role=row],[role=listitem]'));
    return row && !now.drawn.has(row) ? row : blockAround(text);
  };
  const lost = gone.filter((text) => !wasUpdated(text)).slice(0, 200);
  return [...Map.groupBy(lost, lineAround).values()].map((texts) => clipWords(joinedText(texts), 100)).filter(Boolean);
}

/** Sorts the lines that were seen during an action and are no longer there.
 * @param {TextLine[]} glimpsed @param {TextLine[]} shown @param {VisibleContent} now
 * @returns {{vanished: string[], overwritten: string[]}} those that left their place empty, and those that did not */
function passingLines(glimpsed, shown, now) {
  const vanished = [];
  const overwritten = [];
  const remaining = new Set([...now.texts.values()].map((text) => text.data));
  for (const { line, block, texts } of glimpsed) {
    if (texts.every((text) => remaining.has(text.data))) continue;
    const successor = shown.find((other) => other.block === block)?.line;
    if (successor === undefined) {
      vanished.push(line);
    } else if (!withoutNumbers(successor).startsWith(withoutNumbers(line))) {
      // A count on its way up and a text that is still being written are no lines of their own.
      overwritten.push(clipWords(line, 100));
    }
  }
  return { vanished, overwritten };
}

/** The texts that occur once, by what they say. Only those can be followed through a redraw.
 * @param {VisibleContent} content @returns {Map<string, SeenText>} */
function uniqueTexts(content) {
  const unique = new Map();
  for (const [data, texts] of Map.groupBy(content.texts.values(), (text) => text.data)) {
    if (texts.length === 1) unique.set(data, texts[0]);
  }
  return unique;
}

/** The items of the list whose texts have changed places, as they now stand.
 * @param {VisibleContent} before @param {VisibleContent} now @param {SeenText[]} added
 * @returns {{items: string[], isCut: boolean}} */
function newOrder(before, now, added) {
  const none = { items: [], isCut: false };
  const earlier = uniqueTexts(before);
  const later = uniqueTexts(now);
  const oldOrder = [...earlier.keys()].filter((data) => later.has(data));
  const kept = [...later.values()].filter((text) => earlier.has(text.data));
  const moved = kept.filter((text, i) => text.data !== oldOrder[i]);
  if (!moved.length) return none;
  const list = flatClosest(moved[0].parent, (el) => flatContains(el, moved[moved.length - 1].parent));
  if (!list) return none;
  // Another view that happens to share some words with the last is no new order.
  const countInList = (/** @type {SeenText[]} */ texts) =>
    texts.filter((text) => flatContains(list, text.parent)).length;
  if (countInList(added) > countInList(kept)) return none;

  const children = flatChildren(list).filter((child) => child instanceof Element && isRendered(child));
  const items = /** @type {Element[]} */ (children);
  const firstMoved = items.findIndex((item) => flatContains(item, moved[0].parent));
  const isCut = items.length > MAX_ORDERED_ITEMS;
  const start = isCut ? Math.max(0, firstMoved - 1) : 0;
  const listed = items.slice(start, start + MAX_ORDERED_ITEMS);
  const room = Math.max(30, Math.floor(360 / listed.length));
  return { items: listed.map((item) => clipWords(squeeze(flatText(item, room)), room)).filter(Boolean), isCut };
}
