// The fields of a proposed recipe.

/** A place in a row that holds a value. `key` is the same for that place in each row. `part` is 0 within the row's
 * own element, and otherwise says in which of the siblings after it.
 * @typedef {{key: string, part: number, el: Element, attr: string, value: string}} Slot */
/** One place in all rows: for each row, its slots there. @typedef {Slot[][]} SlotColumn */
/** @typedef {{name: string, selector: string, attr: string, all: boolean, required?: boolean}} ProposedField */

const MAX_PROPOSED_FIELDS = 25;
const MAX_TABLE_COLUMNS = 200;
const MAX_ROW_SLOTS = 80;
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader]';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';

/** The places in a part of a row that hold a text, a link or a picture.
 * @param {Element} root @param {number} part @returns {Slot[]} */
function slotsOf(root, part) {
  /** @type {Slot[]} */
  const slots = [];
  /** @param {Element} el @param {string} key @param {boolean} isRead whether an ancestor's slot has its text */
  const visit = (el, key, isRead) => {
    if (slots.length > MAX_ROW_SLOTS || matches(el, 'svg, button, select, input') || !isRendered(el)) return;
    const children = flatChildren(el);
    const hasOwnText = children.some((child) => child instanceof Text && child.data.trim());
    const isWhole = matches(el, `${CELLS}, ${HEADINGS}`);
    const standsOut = !isRead || matches(el, 'time, [class*=title i] > a') || hooksOf(el).length > 0;
    const text = isWhole || (hasOwnText && standsOut) ? squeeze(flatText(el, 400)) : '';
    if (/[\p{L}\p{N}★]/u.test(text)) slots.push({ key, part, el, attr: '', value: text });
    const link = el instanceof HTMLAnchorElement ? (el.getAttribute('href') ?? '') : '';
    if (!/^(#?$|javascript:)/.test(link)) slots.push({ key: `${key}@href`, part, el, attr: 'href', value: link });
    const picture = el instanceof HTMLImageElement ? imageAddress(el) : '';
    if (picture) slots.push({ key: `${key}@src`, part, el, attr: 'src', value: picture });
    for (const child of children.filter((node) => node instanceof Element)) {
      const step = matches(child, CELLS) ? positionCss(child) : kindCss(child);
      visit(child, `${key}>${step}`, isRead || text !== '');
    }
  };
  visit(root, String(part), false);
  return slots;
}

/** Sorts the rows' slots by place. @param {Slot[][]} slotsByRow @returns {SlotColumn[]} */
function slotColumns(slotsByRow) {
  /** @type {Map<string, SlotColumn>} */
  const columns = new Map();
  slotsByRow.forEach((slots, row) => {
    for (const slot of slots) {
      const column = columns.get(slot.key) ?? slotsByRow.map(() => /** @type {Slot[]} */ ([]));
      columns.set(slot.key, column);
      column[row].push(slot);
    }
  });
  return [...columns.values()].flatMap(splitByPosition);
}

/** A place that each row repeats equally often holds as many different things, unless it is named as a list.
 * @param {SlotColumn} column @returns {SlotColumn[]} */
function splitByPosition(column) {
  const counts = new Set(column.map((slots) => slots.length).filter(Boolean));
  const [count] = counts;
  const isList = /(tag|label|badge|chip|genre|categor|author)[^>]*(>[^>]*)?$/i.test(column.flat()[0].key);
  if (counts.size > 1 || count === 1 || count > 8 || isList) return [column];
  return Array.from({ length: count }, (_, i) => column.map((slots) => slots.slice(i, i + 1)));
}

/** @param {SlotColumn} column @returns {number} the share of rows that have it */
function coverageOf(column) {
  return column.filter((slots) => slots.length).length / column.length;
}

/** A selector that leads from each row to just this column's elements, or null.
 * @param {SlotColumn} column @param {Element[][]} rows each row's parts @returns {string | null} */
function columnSelector(column, rows) {
  const { part } = column.flat()[0];
  const roots = rows.map((parts) => parts[part]);
  const within = selectorWithin(column, roots);
  if (!part || within === null) return within;
  // The tag keeps a row that lacks this part from reading the next row's heading.
  const sibling = `xpath=following-sibling::*[${part}][self::${roots[0].localName}]`;
  return within ? `${sibling} >> ${within}` : sibling;
}

/** @param {SlotColumn} column @param {Element[]} rows @returns {string | null} */
function selectorWithin(column, rows) {
  const at = column.findIndex((slots) => slots.length);
  const { el } = column[at][0];
  if (el === rows[at]) return '';
  const ancestors = ancestorsOf(el);
  const between = ancestors.slice(0, ancestors.indexOf(rows[at]));
  const named = (/** @type {Element} */ node) => [
    ...hooksOf(node).map((hook) => hook.css),
    matches(node, CELLS) ? positionCss(node) : tagCss(node),
  ];
  const path = [el, ...between].reverse();
  const candidates = [
    ...named(el),
    kindCss(el),
    ...between.flatMap((outer) => named(outer).flatMap((start) => named(el).map((end) => `${start} ${end}`))),
    `:scope > ${path.map(kindCss).join(' > ')}`,
    `:scope > ${path.map(positionCss).join(' > ')}`,
  ];
  const isList = column.some((slots) => slots.length > 1);
  const fits = (/** @type {string} */ css) =>
    rows.every((row, i) => {
      const found = [...bare(row).querySelectorAll(css)];
      if (!found.length && row.shadowRoot) found.push(...row.shadowRoot.querySelectorAll(css));
      const wanted = column[i].map((slot) => slot.el);
      // A row may have the element with nothing in it.
      if (!wanted.length) return found.every((other) => !column[at][0].attr && !squeeze(flatText(other, 9)));
      return isList ? found.length === wanted.length && found[0] === wanted[0] : found[0] === wanted[0];
    });
  return candidates.find(fits) ?? null;
}

/** Whether a row names a table's columns: by its markup, or as the only one that is all in bold.
 * @param {Element} el @returns {boolean} */
function isHeadingRow(el) {
  if (matches(el, 'tr:not(:has(td)), thead > *, [role=row]:has([role=columnheader])')) return true;
  const isBold = (/** @type {Element} */ row) =>
    [...row.children].every(
      (cell) => squeeze(cell.querySelector('b, strong')?.textContent) === squeeze(cell.textContent),
    );
  return matches(el, 'tr:first-child') && !!el.nextElementSibling && isBold(el) && !isBold(el.nextElementSibling);
}

/** The heading of a table's column, or ''. @param {Element} el @returns {string} */
function columnHeading(el) {
  const cell = flatClosest(el, (at) => matches(at, CELLS));
  const table = flatClosest(cell, (at) => matches(at, 'table, [role=table], [role=grid]'));
  const headingRow = [...(table?.querySelectorAll('tr, [role=row]') ?? [])].slice(0, 3).find(isHeadingRow);
  const headings = [...(headingRow?.children ?? [])];
  const cells = [...(cell?.parentElement?.children ?? [])];
  return cell && headings.length === cells.length ? squeeze(renderedText(headings[cells.indexOf(cell)])) : '';
}

/** What the classes of an element, or of its nearest ancestors in the row, say that it holds.
 * @param {Element} el @param {Element} row @returns {string} */
function wordsOfHooks(el, row) {
  const vague = /^(item|link|value|list|inner|wrapper|container|content|main|cell|col|row|flex|inline|text)$/i;
  const looks = /^(muted|small|bold|light|primary|secondary|grey|gray|left|right)$/i;
  const rowWords = hooksOf(row).flatMap((hook) => hook.words.toLowerCase().split(/[-_]+/));
  for (const holder of [el, ...ancestorsOf(el).slice(0, 2)]) {
    if (holder === row || flatContains(holder, row)) break;
    for (const hook of hooksOf(holder)) {
      const words = (hook.words.split('__').at(-1) ?? '').split(/[-_ ]+|(?<=[a-z])(?=[A-Z])/);
      const telling = words.filter(
        (word) => !vague.test(word) && !looks.test(word) && !rowWords.includes(word.toLowerCase()),
      );
      if (telling.length) return telling.join(' ');
    }
  }
  return '';
}

/** @param {SlotColumn} column @param {Element[][]} rows @returns {string} its name in words, or '' if nothing tells */
function wordsOfColumn(column, rows) {
  const slots = column.flat();
  const { el, attr } = slots[0];
  const parts = rows[column.findIndex((inRow) => inRow.length)];
  const mostly = (/** @type {RegExp} */ pattern) =>
    slots.filter((slot) => pattern.test(slot.value)).length > slots.length * 0.6;
  const heading = columnHeading(el);
  if (attr === 'src') return heading || 'image';
  const words = heading || wordsOfHooks(el, parts[0]);
  if (attr) return `${words || 'link'} url`;
  if (heading || hooksOf(el).some((hook) => /^\[itemprop/.test(hook.css))) return words;
  if (matches(el, `${HEADINGS}, dt`)) return 'title';
  if (!words && matches(el, 'dd')) return 'description';
  if (mostly(/^\d+\.$/)) return 'rank';
  const isPrice = mostly(/^\D{0,8}(\p{Sc} ?\d[\d., ]*|\d[\d., ]*(\p{Sc}|kr|zł|CHF|EUR|USD))\D{0,8}$/u);
  if (isPrice && (!words || /^price/i.test(words))) return 'price';
  if (!words && (matches(el, 'time, relative-time') || mostly(/^\d{4}-\d\d-\d\d/))) return 'date';
  return words || (mostly(/.{60}/) ? 'description' : '');
}

/** The link that names its row: one in a heading, or else the one with the most text, or else the first.
 * @param {SlotColumn[]} columns @returns {SlotColumn | undefined} */
function mainLinkOf(columns) {
  const weigh = (/** @type {SlotColumn} */ column) => {
    const slots = column.flat();
    const { el } = slots[0];
    const isHeading = el.closest(`${HEADINGS}, [class*=title i]`) || el.querySelector(HEADINGS);
    const variety = new Set(slots.map((slot) => slot.value)).size / Math.max(slots.length, column.length);
    return variety * ((isHeading ? 100 : 1) + Math.min(flatText(el, 60).trim().length, 60));
  };
  const links = columns.filter((column) => column.flat()[0].attr === 'href' && column.every((s) => s.length < 2));
  return links.toSorted((a, b) => weigh(b) - weigh(a))[0];
}

/** Whether a column only puts one label, such as "by", around an element that has a column of its own.
 * @param {Slot[]} slots @returns {boolean} */
function isLabelAround(slots) {
  const { el, attr } = slots[0];
  const ownText = (/** @type {Slot} */ slot) =>
    squeeze(
      flatChildren(slot.el)
        .map((child) => (child instanceof Text ? child.data : ''))
        .join(''),
    );
  const label = ownText(slots[0]);
  const inner = bare(el).firstElementChild;
  if (attr || !inner || !hooksOf(inner).length || !squeeze(inner.textContent) || matches(el, CELLS)) return false;
  return slots.length > 2 && /\p{L}/u.test(label) && slots.every((slot) => ownText(slot) === label);
}

/** Leaves out what few rows have, labels that all rows share, and what an earlier column says already.
 * @param {SlotColumn[]} columns @returns {SlotColumn[]} */
function tellingColumns(columns) {
  const seen = new Set();
  return columns.filter((column) => {
    const slots = column.flat();
    const { el, attr, value } = slots[0];
    const isConstant = slots.length > 2 && coverageOf(column) === 1 && slots.every((slot) => slot.value === value);
    const mayVary = !attr && !el.closest('a') && !value.endsWith(':') && (hooksOf(el).length || matches(el, CELLS));
    const values = JSON.stringify([attr, column.map((inRow) => inRow.map((slot) => slot.value))]);
    const isNew = !seen.has(values);
    seen.add(values);
    return isNew && coverageOf(column) >= 0.2 && (!isConstant || mayVary) && !isLabelAround(slots);
  });
}

/** Fields, named by their headings, for the columns of a table that hold text and have no field yet. A heading marks
 * a column as data, however rare or repetitive its values are.
 * @param {Element[]} rows @param {SlotColumn[]} taken @returns {ProposedField[]} */
function remainingHeadedFields(rows, taken) {
  const texts = taken.map((column) => column.flat()[0]).filter((slot) => !slot.attr && !slot.part);
  const takenCells = new Set(texts.filter(({ el }) => matches(el, CELLS)).map(({ el }) => positionCss(el)));
  const cells = [...bare(rows[0]).children].slice(0, MAX_TABLE_COLUMNS);
  return cells.flatMap((cell, index) => {
    const name = matches(cell, CELLS) && !takenCells.has(positionCss(cell)) ? columnHeading(cell) : '';
    const isFilled = (/** @type {Element} */ row) =>
      !!row.children[index] && textWithChoices(row.children[index]) !== '';
    if (!name || !rows.some(isFilled)) return [];
    return { name, selector: `:scope > ${positionCss(cell)}`, attr: '', all: false, required: false };
  });
}

/** Turns the fields' names from words into keys that differ.
 * @param {ProposedField[]} fields @returns {ProposedField[]} */
function withKeysAsNames(fields) {
  const taken = new Set();
  return fields.map((field) => {
    const words = field.name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['text'];
    const base = words.slice(0, 4).join('_');
    let name = base;
    for (let number = 2; taken.has(name); number++) name = `${base}_${number}`;
    taken.add(name);
    return { ...field, name };
  });
}

/** @param {Element[]} allRows @returns {ProposedField[]} */
function proposeFields(allRows) {
  const rows = partsOfRows(allRows);
  const slots = rows.map((parts) => parts.flatMap(slotsOf));
  const columns = tellingColumns(slotColumns(slots)).filter((column) => columnSelector(column, rows) !== null);
  const mainLink = mainLinkOf(columns);
  const names = columns.map((column) => (column === mainLink ? 'url' : wordsOfColumn(column, rows)));
  if (!names.some((name) => /^(title|name)$/i.test(name))) {
    const link = mainLink?.flat()[0].el;
    const isTitle = (/** @type {Slot} */ { el, attr }, /** @type {number} */ i) =>
      !attr && !columnHeading(el) && (link ? link.contains(el) : !names[i] && columns.length > 1);
    const at = columns.findIndex((column, i) => isTitle(column.flat()[0], i));
    // A link such as "8 comments" comes after the row's name.
    const firstText = columns.findIndex((column) => !column.flat()[0].attr);
    if (at >= 0 && (at === firstText || !names[at] || /title|name/i.test(names[at]))) names[at] = 'title';
  }
  const kept = columns.slice(0, MAX_PROPOSED_FIELDS);
  const guessed = kept.map((column, i) => ({
    name: names[i],
    selector: columnSelector(column, rows) ?? '',
    attr: column.flat()[0].attr,
    all: column.some((slots) => slots.length > 1),
    required: coverageOf(column) < 1 ? false : undefined,
  }));
  const fields = withKeysAsNames([...guessed, ...remainingHeadedFields(allRows, kept)]);
  return fields.length ? fields : [{ name: 'text', selector: '', attr: '', all: false }];
}
