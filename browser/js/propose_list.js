// Finds a page's main repeated list, and proposes a recipe for it.

/** Elements of one kind in one place of the page, which may be a list's rows.
 * @typedef {{rows: Element[], hook: string, score: number, richness: number, chars: number}} ListCandidate */

/** So many rows of a list stand for all of it. */
const MAX_JUDGED_ROWS = 40;
const NAVIGATION = 'nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=contentinfo], select';
const NEVER_ROWS = `${CELLS}, thead, tfoot, br, hr, svg, svg *, pre *, p *, option, input, button, label`;
/** A row may go on in so many of its siblings. */
const MAX_ROW_SIBLINGS = 4;

/** How likely a place is to hold the page's content: 0 for its navigation.
 * @param {Element} row @returns {number} */
function placeWeight(row) {
  const ancestors = ancestorsOf(row);
  const main = ancestors.findIndex((at) => matches(at, 'main, [role=main], body'));
  const around = main < 0 ? ancestors : ancestors.slice(0, main);
  if (around.some((at) => matches(at, `${NAVIGATION}, footer, header, [role=banner]`))) return 0;
  const margins =
    /(^|[\s_-])(nav|navbar|navigation|menu|footer|side(bar)?|breadcrumbs?|pagination|pager|toc)($|[\s_-])/i;
  const extras = /related|recommend|carousel|comment|share|social|cookie|filters|facet/i;
  const isMargin = (/** @type {Element} */ at) => {
    // A class such as with-sidebar is on what holds the content too.
    const names = `${at.getAttribute('id') ?? ''} ${at.getAttribute('class') ?? ''}`.replace(/(with|has|no)-\S+/g, '');
    return matches(at, 'aside, [role=complementary]') || margins.test(names) || extras.test(names);
  };
  if (around.some(isMargin)) return 0.1;
  return main >= 0 && ancestors[main].localName !== 'body' ? 1.5 : 1;
}

/** @param {Element} el @returns {boolean} */
function mayBeRow(el) {
  if (matches(el, HEADINGS)) {
    // A heading that is a link to another page starts a teaser, and any other a section.
    const link = el.querySelector('a[href]:not([href^="#"])');
    return squeeze(link?.textContent).length > squeeze(el.textContent).length * 0.6;
  }
  const isAcrossColumns = matches(el, 'tr:has(> td[colspan]:only-child)') && el.parentElement?.querySelector('td + td');
  return !matches(el, NEVER_ROWS) && !isAcrossColumns && !isHeadingRow(el);
}

/** Gives each row with the siblings in which it goes on, as a term does in its definition. Every row must be followed
 * by the same kinds, and these must be unlike the row and each other.
 * @param {Element[]} rows @returns {Element[][]} */
function partsOfRows(rows) {
  const inList = new Set(rows);
  const runs = rows.slice(0, MAX_JUDGED_ROWS).map((row) => {
    const run = [row];
    for (let at = bare(row).nextElementSibling; at && !inList.has(at); at = bare(at).nextElementSibling) {
      if (run.push(at) > MAX_ROW_SIBLINGS + 1) break;
    }
    return run;
  });
  const alone = runs.map((run) => run.slice(0, 1));
  // What follows the last row of a list may be something else.
  const length = Math.min(...runs.slice(0, -1).map((run) => run.length));
  if (length < 2 || length > MAX_ROW_SIBLINGS + 1) return alone;
  const model = runs[0].slice(0, length);
  // A spacer may be missing after the last row.
  const parts = model.slice(0, model.findLastIndex((part) => slotsOf(part, 0).length) + 1);
  const isRegular = runs.every((run) => parts.every((part, i) => !i || (run[i] && kindCss(run[i]) === kindCss(part))));
  const repeats = parts.some((part, i) => parts.slice(0, i).some((earlier) => sharesSlots(part, earlier)));
  return isRegular && !repeats && parts.length ? runs.map((run) => run.slice(0, parts.length)) : alone;
}

/** Whether two elements hold their values in mostly the same places, as the striped rows of one list do.
 * @param {Element} a @param {Element} b @returns {boolean} */
function sharesSlots(a, b) {
  const [keysA, keysB] = [a, b].map((el) => new Set(slotsOf(el, 0).map((slot) => slot.key)));
  const shared = [...keysA].filter((key) => keysB.has(key)).length;
  if (a.localName !== b.localName || shared <= keysA.size / 2) return false;
  // Two plain texts, such as a question and its answer, differ only by their classes.
  return keysA.size > 1 || a.localName === 'li' || kindCss(a) === kindCss(b);
}

/** Whether a row is only a title over a list of links, as the columns of a footer are.
 * @param {Slot[]} slots @returns {boolean} */
function isLinkBox(slots) {
  const links = slots.filter((slot) => slot.attr === 'href');
  const others = slots.filter((slot) => !slot.el.closest('a'));
  const isList = links.length >= 5 || (links.length >= 3 && />li\b/.test(links[0].key));
  return isList && others.length <= 1 && links.every((link) => link.key === links[0].key);
}

/** Groups the rendered elements that repeat among their siblings. Those of like parents join one group, as the cards
 * in the lines of a grid do.
 * @returns {{rows: Element[], hook: string}[]} */
function repeatedGroups() {
  /** @type {Map<string, {rows: Element[], hook: string, repeats: boolean}>} */
  const groups = new Map();
  /** @type {Map<string, number>} */
  const places = new Map();
  /** @param {Element} parent @param {number} place */
  const visit = (parent, place) => {
    for (const el of flatChildren(parent).filter((node) => node instanceof Element)) {
      if (matches(el, `${NAVIGATION}, svg`) || !isRendered(el)) continue;
      const hooks = hooksOf(el).map((hook) => hook.css);
      for (const hook of mayBeRow(el) ? [...hooks, ''] : []) {
        const key = `${place} ${el.localName}${hook}`;
        const group = groups.get(key) ?? { rows: [], hook, repeats: false };
        groups.set(key, group);
        group.repeats ||= flatParent(group.rows.at(-1) ?? parent) === parent;
        group.rows.push(el);
      }
      const id = el.getAttribute('id') ?? '';
      // Two tables are two lists, whatever they share.
      const own = el.localName === 'table' ? places.size : `${hooks[0]} ${seemsGenerated(id) ? '' : id}`;
      const path = `${place} ${el.localName} ${own}`;
      if (!places.has(path)) places.set(path, places.size + 1);
      visit(el, places.get(path) ?? 0);
    }
  };
  visit(bodyElement(), 0);
  return [...groups.values()].filter((group) => group.repeats);
}

/** Scores a group by how much its rows say, how alike they are, and where they stand.
 * @param {{rows: Element[], hook: string}} group @param {number} pageChars @returns {ListCandidate} */
function judgeGroup({ rows, hook }, pageChars) {
  const rejected = { rows, hook, score: 0, richness: 0, chars: 0 };
  const weight = placeWeight(rows[0]);
  if (!weight) return rejected;
  const judged = partsOfRows(rows);
  const slots = judged.map((parts) => parts.flatMap(slotsOf));
  const isLoneHeading = matches(rows[0], HEADINGS) && judged[0].length === 1;
  if (isLoneHeading || slots.filter(isLinkBox).length > slots.length / 2) return rejected;
  const columns = slotColumns(slots);
  const common = columns.filter((column) => coverageOf(column) > 0.6);
  const varies = (/** @type {SlotColumn} */ column) => new Set(column.flat().map((slot) => slot.value)).size > 1;
  const telling = tellingColumns(common).filter(varies);
  const richness = telling.length;
  const likeness = common.flat(2).length / Math.max(1, slots.flat().length);
  const lengths = judged.map((parts) => squeeze(parts.map((part) => flatText(part, 2000)).join(' ')).length);
  const meanChars = lengths.reduce((sum, length) => sum + length, 0) / judged.length;
  const chars = meanChars * rows.length;

  const texts = telling.filter((column) => !column.flat()[0].attr);
  const isRich = texts.length >= 2 || richness >= 3;
  const isProse = matches(rows[0], 'p, blockquote, figure, section') && !hook;
  const isForm = judged.every(([row]) => row.querySelector('label') && row.querySelector('input, select, textarea'));
  // Plain items, such as bare links, make a list only where they are much of the page.
  const isSlight = !isRich && (rows.length < 3 || chars < pageChars * 0.4 || weight < 1 || (isProse && meanChars > 40));
  const isAside = (weight < 1 || rows.length < 3 || isProse) && chars < pageChars * 0.3;
  const isSections =
    meanChars > 400 && (isProse || texts.length < 2 || (matches(rows[0], HEADINGS) && texts.length < 3));
  if (!richness || likeness < 0.5 || isSlight || isAside || isSections || (isForm && texts.length < 3)) return rejected;
  const filled = slots.filter((inRow) => inRow.length).length / judged.length;
  const amount = rows.length ** 0.8 * Math.sqrt(Math.min(meanChars, 300) + 10) * Math.min(richness, 5);
  // A menu that nothing marks as one still looks like it: many items of a word or two.
  const menuWeight = !isRich && meanChars < 25 ? 0.1 : 1;
  return { rows, hook, richness, chars, score: amount * (likeness * filled) ** 2 * weight * menuWeight };
}

/** @returns {ListCandidate | undefined} */
function mainList() {
  const isMargin = (/** @type {Element} */ el) => matches(el, `${NAVIGATION}, footer, aside`);
  const pageChars = squeeze(flatText(bodyElement(), 200_000, isMargin)).length;
  const candidates = repeatedGroups()
    .map((group) => judgeGroup(group, pageChars))
    .filter((candidate) => candidate.score > 0)
    .sort((a, b) => b.score - a.score);
  const [best] = candidates;
  if (!best) return undefined;
  // The best may be the lines of a grid, or sections, whose own items are the rows.
  const isWithin = (/** @type {ListCandidate} */ inner) =>
    inner.rows.length > best.rows.length &&
    inner.richness >= 3 &&
    inner.chars > best.chars * 0.8 &&
    flatContains(best.rows[0], inner.rows[0]);
  return candidates.find(isWithin) ?? best;
}

/** The simplest selector whose rendered matches are the rows.
 * @param {ListCandidate} list @returns {string} */
function rowsSelector({ rows, hook }) {
  const [first] = rows;
  const base = tagCss(first) + hook;
  const narrowings = [
    '',
    ':has(td)',
    '[role="row"]:not(:has([role="columnheader"]))',
    ':has(> * + td)',
    ':not(:first-child)',
    ':not(:first-child):has(> * + td)',
    ':has(a[href])',
  ];
  const ends = narrowings.map((narrowing) => base + narrowing);
  const ancestors = ancestorsOf(first);
  const candidates = hook || first.localName.includes('-') ? [base] : [];
  for (const end of ends) {
    let path = end;
    for (const outer of ancestors.slice(0, 8)) {
      const starts = ownSelectors(outer).filter((css) => !/^(div|span|tbody)$/.test(css));
      candidates.push(...starts.map((start) => `${start} > ${path}`));
      path = `${kindCss(outer)} > ${path}`;
    }
  }
  const shared = ancestors.findIndex((outer) => flatContains(outer, rows[rows.length - 1]));
  const steps = ancestors.map((outer, i) => (i < shared || matches(outer, 'html, body') ? tagCss : positionCss)(outer));
  const byPosition = ends.map((end) => [end, ...steps].reverse().join(' > '));
  const fits = (/** @type {string} */ css) => {
    const found = [.../** @type {ParentNode} */ (first.getRootNode()).querySelectorAll(css)].filter(isRendered);
    return found.length === rows.length && found.every((el, i) => el === rows[i]);
  };
  return [...candidates, ...byPosition].find(fits) ?? (hook ? base : byPosition[0]);
}

/** @returns {{rows: string, fields?: ProposedField[], next?: string, scroll?: boolean}} */
function proposeRecipe() {
  const list = mainList();
  if (!list) return { rows: '' };
  const next = proposeNext(list.rows);
  return {
    rows: rowsSelector(list),
    fields: proposeFields(list.rows),
    next,
    scroll: !next && partialNotes(list.rows).some((note) => note.kind === 'list'),
  };
}
