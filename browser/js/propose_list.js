// Finds a page's main repeated list, and proposes a recipe for it.

/** Elements of one kind in one place of the page, which may be a list's rows.
 * @typedef {{rows: Element[], hook: string, score: number, richness: number, chars: number}} ListCandidate */

/** So many rows of a list stand for all of it. */
const MAX_JUDGED_ROWS = 40;
const NAVIGATION = 'nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=contentinfo], select';
const NEVER_ROWS = `${CELLS}, ${HEADINGS}, thead, tfoot, br, hr, svg, svg *, pre *, p *, option, input, button, label`;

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
      const isHeader = matches(el, 'tr:not(:has(td)), thead > *, [role=row]:has([role=columnheader])');
      for (const hook of isHeader || matches(el, NEVER_ROWS) ? [] : [...hooks, '']) {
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
  const judged = rows.slice(0, MAX_JUDGED_ROWS);
  const slots = judged.map(slotsOf);
  const columns = slotColumns(slots);
  const common = columns.filter((column) => coverageOf(column) > 0.6);
  const varies = (/** @type {SlotColumn} */ column) => new Set(column.flat().map((slot) => slot.value)).size > 1;
  const telling = tellingColumns(common).filter(varies);
  const richness = telling.length;
  const likeness = common.flat(2).length / Math.max(1, slots.flat().length);
  const lengths = judged.map((row) => squeeze(flatText(row, 2000)).length);
  const meanChars = lengths.reduce((sum, length) => sum + length, 0) / judged.length;
  const chars = meanChars * rows.length;

  const texts = telling.filter((column) => !column.flat()[0].attr);
  const isRich = texts.length >= 2 || richness >= 3;
  const isProse = matches(rows[0], 'p, blockquote, figure, section') && !hook;
  const isForm = judged.every((row) => row.querySelector('label') && row.querySelector('input, select, textarea'));
  // Plain items, such as bare links, make a list only where they are much of the page.
  const isSlight = !isRich && (rows.length < 3 || chars < pageChars * 0.4 || weight < 1 || (isProse && meanChars > 40));
  const isAside = (weight < 1 || rows.length < 3 || isProse) && chars < pageChars * 0.3;
  const isSections = meanChars > 400 && (isProse || texts.length < 2);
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
  const ends = [base, `${base}:has(td)`, `${base}[role="row"]:not(:has([role="columnheader"]))`];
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
    fields: proposeFields(list.rows.slice(0, MAX_JUDGED_ROWS)),
    next,
    scroll: !next && partialNotes(list.rows).some((note) => note.kind === 'list'),
  };
}
