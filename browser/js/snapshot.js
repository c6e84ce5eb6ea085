// The walks behind a snapshot and its cursor: one of the whole page, and one of what is in front.

/** A line of a snapshot. A passage has `isText`, and its `node` numbers its first node among the passages.
 * `digest` changes with a field's whole value, of which the line shows only the start.
 * @typedef {Control & {isText?: boolean, text?: string, level?: number, place?: string, digest?: number}} Item */

/** @typedef {{found: Element | Passage, place: string | undefined}} Placed */

/** `items` have been read ahead, and `entries` are the controls read so far, of which `given` have gone to Go.
 * @typedef {{source: Iterator<Placed>, items: Item[], entries: Entry[], given: number}} Walk */

/** Reading a little ahead shows whether the last controls have twins further on. */
const READ_AHEAD = 25;
/** A page of no more elements than this is read whole at once, so that a later diff can compare all of it. */
const SMALL_PAGE = 1000;

/** This frame's latest snapshot, kept so that a cursor can go on with it. @type {Listing | null} */
let listing = null;

/** @type {WeakMap<Node, number>} */
const passageNumbers = new WeakMap();
let lastPassageNumber = 0;

class Listing {
  /** @type {ScreenContent | null} */
  content = null;
  /** The controls that the walk of the front has met, since layers overlap. @type {Set<Element>} */
  inFront = new Set();

  /** @param {Element[] | null} scope @param {boolean} withText */
  constructor(scope, withText) {
    this.scope = scope;
    this.withText = withText;
    this.notes = new ControlNotes(scope);
    this.hits = probeForBackdrop();
    this.overlays = findModal(this.hits, () => this.screenContent());
    /** @type {Record<string, Walk>} */
    this.walks = {
      page: { source: this.wholePage(), items: [], entries: [], given: 0 },
      front: { source: this.front(), items: [], entries: [], given: 0 },
    };
  }

  /** @returns {ScreenContent} */
  screenContent() {
    this.content ??= new ScreenContent(this.hits);
    return this.content;
  }

  /** @param {Element | Passage} found @param {string} [otherwise] @returns {Placed} */
  place(found, otherwise) {
    const el = found instanceof Element ? found : found.el;
    return { found, place: (this.overlays && sideOfModal(el, this.overlays)) || otherwise };
  }

  /** @returns {Generator<Placed>} */
  *wholePage() {
    const roots = this.scope ?? [bodyElement()];
    if (!this.withText) {
      for (const el of controlsUnder(roots)) yield this.place(el);
      return;
    }
    const rootSet = new Set(roots);
    for (const root of roots) {
      if (flatClosest(flatParent(root), (at) => rootSet.has(at))) continue;
      for (const found of itemsUnder(root, this.notes, null)) yield this.place(found);
    }
  }

  /** What is on top, and then what is in the viewport.
   * @returns {Generator<Placed>} */
  *front() {
    const content = this.screenContent();
    const layers = this.overlays?.layers ?? [];
    for (const layer of layers) yield* this.within(layer, content, 'top');
    for (const layer of layers) yield* this.within(layer, null, 'top');
    if (this.overlays?.modal !== 'blocking') {
      for (const layer of findLayers(content)) yield* this.within(layer, content, 'top');
    }
    yield* this.within(bodyElement(), content, 'view');
  }

  /** The items under root that are in the scope and, if content is given, on the screen.
   * @param {Element} root @param {ScreenContent | null} content @param {string} place @returns {Generator<Placed>} */
  *within(root, content, place) {
    const scope = this.notes.scope;
    for (const found of itemsUnder(root, this.notes, content)) {
      const isText = !(found instanceof Element);
      if ((isText && !this.withText) || (content && !content.shows(found))) continue;
      if (scope && !flatClosest(isText ? found.el : found, (at) => scope.has(at))) continue;
      if (!isText && this.inFront.has(found)) continue;
      if (!isText) this.inFront.add(found);
      yield this.place(found, place);
    }
  }

  /** Reads a walk's next item.
   * @param {Walk} walk @returns {boolean} whether it had one */
  advance(walk) {
    const next = walk.source.next();
    if (next.done) return false;
    const { found, place } = /** @type {Placed} */ (next.value);
    if (!(found instanceof Element)) {
      walk.items.push({
        node: passageNumber(found),
        isText: true,
        text: found.text,
        level: found.level || undefined,
        place,
      });
      return true;
    }
    /** @type {Item} */
    const control = Object.assign({ place }, this.notes.describe(found));
    if (control.state?.includes('value=')) control.digest = textHash(valueOf(found));
    walk.items.push(control);
    walk.entries.push({ el: found, control });
    return true;
  }

  /** Takes items until they hold count controls or chars characters of text.
   * @param {Walk} walk @param {number} count @param {number} chars @returns {Item[]} */
  take(walk, count, chars) {
    let taken = 0;
    let controls = 0;
    let length = 0;
    while (controls < count && length < chars && (taken < walk.items.length || this.advance(walk))) {
      const item = walk.items[taken];
      taken++;
      if (item.isText) length += item.text?.length ?? 0;
      else controls++;
    }
    const items = walk.items.splice(0, taken);
    const from = walk.given;
    walk.given += controls;
    // Past this much text, the next controls are too far off to be worth the reading.
    let itemsLeft = 2 * READ_AHEAD;
    while (walk.entries.length < walk.given + READ_AHEAD && itemsLeft > 0 && this.advance(walk)) itemsLeft--;
    withContext(walk.entries.slice(from, walk.given), this.neighbours(walk, from));
    return items;
  }

  /** The entries among which a walk's controls may have twins. In front, those include the page's first.
   * @param {Walk} walk @param {number} from @returns {Entry[]} */
  neighbours(walk, from) {
    const own = walk.entries.slice(Math.max(0, from - 500));
    if (walk === this.walks.page) return own;
    const all = [...this.walks.page.entries.slice(0, 500), ...own];
    return [...new Map(all.map((entry) => [entry.el, entry])).values()];
  }
}

/** @param {Passage} passage @returns {number} */
function passageNumber({ first, part = 0 }) {
  let number = passageNumbers.get(first);
  if (number === undefined) {
    lastPassageNumber++;
    number = lastPassageNumber;
    passageNumbers.set(first, number);
  }
  // The parts of one node get numbers far above those of any node.
  return number + part * 2 ** 32;
}

/** @typedef {{items: Item[], more: boolean, partial: PartialNote[]}} Batch */

/** Begins the walks, and saves a round trip by reading the start of the page, as far as `controls` and `chars` say.
 * With `mayLeadWithFront`, it does not read a page that is likely to be cut.
 * @param {SelectorStep[] | null} steps
 * @param {{text: boolean, keepsRefs: boolean, controls: number, chars: number, mayLeadWithFront: boolean}} options
 * @returns {{modal: string, small: boolean, huge: boolean, leadsWithFront: boolean, start: Batch | null}} */
function startListing(steps, options) {
  const scope = steps && queryAll(steps);
  if (scope?.length === 0) throw new Refusal('not_found', 'the scope matches nothing. Correct it, or leave it out');
  if (!options.keepsRefs) forgetRows();
  listing = new Listing(scope, options.text);
  const small = !hasMoreElementsThan(SMALL_PAGE);
  const leadsWithFront = options.mayLeadWithFront && !small && document.links.item(options.controls - 1) !== null;
  const start = options.controls && !leadsWithFront ? continueListing('page', options.controls, options.chars) : null;
  return { modal: listing.overlays?.modal ?? '', small, huge: hasMoreElementsThan(HUGE_PAGE), leadsWithFront, start };
}

/** @param {'page' | 'front'} name @param {number} count @param {number} chars @returns {Batch} */
function continueListing(name, count, chars) {
  const current = listing;
  if (!current) throw new Refusal('stale_cursor', 'the page has changed since that snapshot. Take a new one');
  const walk = current.walks[name];
  const items = withMemo(() => current.take(walk, count, chars));
  const partial = virtualListsNear(current.notes.sizers.splice(0));
  return { items, more: walk.items.length > 0, partial };
}
